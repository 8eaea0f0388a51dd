package io.rebate.gateway.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rebate.gateway.pull.Book.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A network on loopback that holds callers to its published rules. It shares no code with the
 * pullers. JSON here has ' for ".
 */
abstract class StandIn implements AutoCloseable {
  static final String KEY = "key-of-the-tests";
  static final long HISTORY_SECONDS = Duration.ofDays(90).toSeconds();

  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
  private static final Duration STALL = Duration.ofSeconds(20);

  static {
    // Otherwise each answer waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  enum Fault {
    STALL,
    NOT_JSON,
    BAD_GATEWAY,
    THROTTLE
  }

  final String name;
  final Book orders = new Book();

  /** Counts "page", "throttled", "stalled", "broken", and each rule that a caller broke. */
  final Multiset<String> events = ConcurrentHashMultiset.create();

  /** Sent with status 200 in place of the next answers. */
  final Queue<String> scripted = new ConcurrentLinkedQueue<>();

  volatile String secret = "s3cret&of=the+tests";
  volatile boolean includesEnd = true;
  volatile int callsPerSecond = Integer.MAX_VALUE;

  /** One call in so many gets a fault, once those that are planned have been played. */
  volatile int faultEvery = Integer.MAX_VALUE;

  final Queue<Fault> planned = new ConcurrentLinkedQueue<>();

  /** Runs after a page is cut, so before the caller can ask for the next. */
  volatile BiConsumer<Book, List<Entry>> afterPage = (book, page) -> {};

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Random random = new Random(5);
  private final HttpServer server;
  private long second;
  private int callsThisSecond;

  StandIn(String name) {
    this.name = name;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** Checks the rest of the call, whose signature is right. */
  abstract String answer(Map<String, String> form) throws IOException;

  abstract String throttled();

  abstract String badSignature(String words);

  abstract String orderId(Entry order);

  Map<String, String> settings() {
    String prefix = "pull." + name + ".";
    return Map.of(
        prefix + "key",
        KEY,
        prefix + "secret",
        secret,
        prefix + "url",
        "http://127.0.0.1:" + server.getAddress().getPort() + "/router",
        prefix + "calls-per-second",
        "5000");
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> form = new HashMap<>();
      Splitter.on('&')
          .withKeyValueSeparator('=')
          .split(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
          .forEach((field, value) -> form.put(field, URLDecoder.decode(value, UTF_8)));
      Fault fault = planned.poll();
      if (fault == null && random.nextInt(faultEvery) == 0) {
        fault = Fault.values()[random.nextInt(Fault.values().length)];
      }
      if (fault == Fault.NOT_JSON || fault == Fault.BAD_GATEWAY) {
        events.add("broken");
        exchange.sendResponseHeaders(fault == Fault.NOT_JSON ? 200 : 502, 0);
        exchange.getResponseBody().write("<html>Bad gateway</html>".getBytes(UTF_8));
        return;
      }
      String answer = fault == Fault.THROTTLE ? broke("throttled", throttled()) : judge(form);
      byte[] body = answer.replace('\'', '"').getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      if (fault == Fault.STALL) {
        events.add("stalled");
        exchange.getResponseBody().write(body, 0, body.length / 2);
        exchange.getResponseBody().flush();
        LockSupport.parkNanos(STALL.toNanos());
        return;
      }
      exchange.getResponseBody().write(body);
    }
  }

  private String judge(Map<String, String> form) throws IOException {
    String script = scripted.poll();
    if (script != null) {
      return script;
    }
    String signed =
        form.keySet().stream()
            .filter(field -> !field.equals("sign"))
            .sorted()
            .map(field -> field + form.get(field))
            .collect(Collectors.joining("", secret, secret));
    if (!md5(signed).equals(form.get("sign"))) {
      return broke("signature", badSignature("签名错误 " + signed.replaceAll("[\"\\\\]", "")));
    }
    if (!isWithinRate()) {
      events.add("throttled");
      return throttled();
    }
    return answer(form);
  }

  private synchronized boolean isWithinRate() {
    callsThisSecond = second == Book.now() ? callsThisSecond + 1 : 1;
    second = Book.now();
    return callsThisSecond <= callsPerSecond;
  }

  final String broke(String rule, String answer) {
    events.add(rule);
    return answer;
  }

  final List<Entry> window(Book book, long from, long to, boolean byUpdate) {
    return book.between(from, includesEnd ? to : to - 1, byUpdate);
  }

  static List<Entry> cut(List<Entry> rows, int skipped, int size) {
    return rows.subList(Math.min(skipped, rows.size()), Math.min(skipped + size, rows.size()));
  }

  /** The page as a JSON array. */
  final String rows(Book book, List<Entry> page, Function<Entry, String> row) {
    events.add("page");
    afterPage.accept(book, page);
    return page.stream().map(row).collect(Collectors.joining(",", "[", "]"));
  }

  static long seconds(String chinaTime) {
    return LocalDateTime.parse(chinaTime, TIME).toEpochSecond(ZoneOffset.ofHours(8));
  }

  static String text(long seconds) {
    return LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.ofHours(8)).format(TIME);
  }

  static BigDecimal yuan(long fen) {
    return BigDecimal.valueOf(fen, 2);
  }

  static boolean has(Map<String, String> form, Map<String, String> expected) {
    return form.entrySet().containsAll(expected.entrySet());
  }

  private static String md5(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8));
      return HexFormat.of().withUpperCase().formatHex(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
