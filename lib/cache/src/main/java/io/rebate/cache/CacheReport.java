package io.rebate.cache;

import static java.util.Comparator.comparingLong;

import com.google.common.collect.MinMaxPriorityQueue;
import io.rebate.cache.redis.Redis;
import io.rebate.cache.redis.Replies;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;

/** What Rebate's keys take in Redis: memory and encodings by kind, the big keys, the hot keys. */
public final class CacheReport {
  public static final int KEYS_PER_STEP = 200;

  private static final int LISTED = 10;
  private static final Pattern QUARTER = Pattern.compile("(?<=:orders:)-?\\d+$");

  /**
   * One key.
   *
   * @param heat Redis's logarithmic count of recent reads; -1 unless its policy is an LFU one
   */
  public record Key(String name, long bytes, String encoding, long heat) {}

  /** Some keys of one kind. */
  public record Usage(long keys, long bytes) {
    Usage plus(Usage other) {
      return new Usage(keys + other.keys, bytes + other.bytes);
    }
  }

  private final String prefix;
  private final SortedMap<String, SortedMap<String, Usage>> usage = new TreeMap<>();
  private final MinMaxPriorityQueue<Key> biggest = top(comparingLong(Key::bytes));
  private final MinMaxPriorityQueue<Key> hottest = top(comparingLong(Key::heat));

  private CacheReport(String prefix) {
    this.prefix = prefix;
  }

  /** Scans every primary, resting after each step. It counts towards no key's heat. */
  public static CacheReport scan(Redis redis, Keys keys, Duration rest)
      throws InterruptedException {
    if (redis.primaries().isEmpty()) {
      throw new IllegalStateException("Redis, or one of its primaries, does not answer");
    }
    var report = new CacheReport(keys.prefix());
    for (Redis.Primary primary : redis.eachPrimary()) {
      String cursor = "0";
      do {
        var scan = new CommandArguments(Protocol.Command.SCAN);
        scan.addObjects(cursor, "MATCH", keys.prefix() + ":*", "COUNT", KEYS_PER_STEP);
        List<?> step = Replies.list(primary.send(scan).join());
        cursor = Replies.text(step.get(0));
        Replies.list(step.get(1)).stream()
            .map(key -> measure(primary, key))
            .toList()
            .forEach(key -> report.add(key.join()));
        Thread.sleep(rest);
      } while (!cursor.equals("0"));
    }
    return report;
  }

  /** By kind of key, such as {@code user:*:balance}, and then by encoding. */
  public Map<String, ? extends Map<String, Usage>> usage() {
    return usage;
  }

  public List<Key> biggest() {
    return biggest.stream().sorted(biggest.comparator()).toList();
  }

  public List<Key> hottest() {
    return hottest.stream().sorted(hottest.comparator()).toList();
  }

  public String text() {
    if (usage.isEmpty()) {
      return "Redis holds no key under %s:%n".formatted(prefix);
    }
    var text = new StringBuilder();
    text.append(
        "%-34s %-10s %10s %14s%n".formatted("Memory by prefix", "encoding", "keys", "bytes"));
    usage.forEach((kind, encodings) ->
        encodings.forEach((encoding, used) ->
            text.append(
                "  %-32s %-10s %10d %14d%n"
                    .formatted(prefix + ":" + kind, encoding, used.keys(), used.bytes()))));
    text.append("%nBig keys, in bytes%n".formatted());
    biggest().forEach(key -> text.append(line(key.bytes(), key)));
    text.append("%nHot keys, by Redis's LFU count (0 to 255, logarithmic)%n".formatted());
    hottest().forEach(key -> text.append(line(key.heat(), key)));
    if (hottest.isEmpty()) {
      text.append("  unknown: maxmemory-policy is not allkeys-lfu or volatile-lfu%n".formatted());
    }
    return text.toString();
  }

  /** An order's id is its network's text, and must not steer a terminal or forge a log line. */
  private static String line(long figure, Key key) {
    return "  %8d  %s%n".formatted(figure, key.name().replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?"));
  }

  private static CompletableFuture<Key> measure(Redis.Primary primary, Object key) {
    var bytes =
        primary.send(
            new CommandArguments(Protocol.Command.MEMORY).addObjects("USAGE", key, "SAMPLES", 0));
    var encoding =
        primary.send(new CommandArguments(Protocol.Command.OBJECT).addObjects("ENCODING", key));
    var heat = primary.send(new CommandArguments(Protocol.Command.OBJECT).addObjects("FREQ", key));
    // One connection answers in order, so the first two are in by now. A key may have gone since.
    return heat.handle((count, notCounted) ->
        new Key(
            Replies.text(key),
            bytes.join() instanceof Long size ? size : 0,
            encoding.join() instanceof byte[] name ? Replies.text(name) : "",
            count instanceof Long reads ? reads : -1));
  }

  private void add(Key key) {
    if (key.bytes() == 0 || key.encoding().isEmpty()) {
      return;
    }
    usage
        .computeIfAbsent(kind(key.name().substring(prefix.length() + 1)), kind -> new TreeMap<>())
        .merge(key.encoding(), new Usage(1, key.bytes()), Usage::plus);
    biggest.add(key);
    if (key.heat() >= 0) {
      hottest.add(key);
    }
  }

  private static String kind(String key) {
    if (key.startsWith("user:")) {
      return "user:*" + QUARTER.matcher(key.substring(key.indexOf('}') + 1)).replaceFirst("*");
    }
    if (key.startsWith("order:")) {
      return "order:*:detail";
    }
    return key.startsWith("product:") ? "product:*:commission:*" : "*";
  }

  private static MinMaxPriorityQueue<Key> top(Comparator<Key> order) {
    return MinMaxPriorityQueue.orderedBy(order.reversed()).maximumSize(LISTED).create();
  }
}
