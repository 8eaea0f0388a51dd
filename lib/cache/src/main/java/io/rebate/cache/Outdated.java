package io.rebate.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableLongArray;
import io.rebate.cache.redis.Call;
import io.rebate.cache.redis.Redis;
import io.rebate.cache.redis.Replies;
import io.rebate.core.message.Epoch;
import io.rebate.core.message.Invalidation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * The Redis keys that one transaction outdated, and their two deletes. During a sale most of them
 * are not cached, so each command carries as many keys as the slots allow, and no script runs for
 * keys that do not exist. Both deletes block, throw if Redis fails, and may be repeated.
 */
public final class Outdated {
  /** How many commands are sent before their replies are awaited. */
  public static final int MOST_IN_FLIGHT = 1024;

  private static final int KEYS_PER_DELETE = 512;
  private static final int KEYS_PER_CHECK = 64;

  private final List<byte[]> keys = new ArrayList<>();
  private final ImmutableLongArray versions;

  /** The keys from one index up to another. */
  private record Run(int from, int to) {}

  public Outdated(Keys layout, Invalidation change) {
    ImmutableLongArray.Builder current = ImmutableLongArray.builder();
    layout.outdatedInRedis(
        change,
        (key, version) -> {
          keys.add(key.getBytes(UTF_8));
          current.add(version);
        });
    this.versions = current.build();
  }

  public int size() {
    return keys.size();
  }

  /** Deletes every key, with any lease on it. Returns how many there were. */
  public long delete(Redis redis, Epoch epoch) {
    return sum(redis, KEYS_PER_DELETE, run -> count(redis, epoch, Protocol.Command.UNLINK, run));
  }

  /** Deletes the entries that are older than the transaction. Returns how many there were. */
  public long deleteOlder(Redis redis, Epoch epoch) {
    return sum(
        redis,
        KEYS_PER_CHECK,
        run ->
            count(redis, epoch, Protocol.Command.EXISTS, run)
                .thenCompose(existing ->
                    existing == 0
                        ? CompletableFuture.completedFuture(0L)
                        : deleteOlder(redis, epoch, run)));
  }

  private CompletableFuture<Long> deleteOlder(Redis redis, Epoch epoch, Run run) {
    List<Object> arguments = new ArrayList<>(List.of(epoch.id()));
    arguments.addAll(versions.subArray(run.from(), run.to()).asList());
    Call call = Scripts.DELETE_OLDER.call(keys.subList(run.from(), run.to()), arguments);
    return redis.send(epoch, call).thenApply(Replies::number);
  }

  private CompletableFuture<Long> count(Redis redis, Epoch epoch, Protocol.Command verb, Run run) {
    return redis
        .send(epoch, Call.of(verb, keys.subList(run.from(), run.to())))
        .thenApply(Replies::number);
  }

  private long sum(Redis redis, int mostKeys, Function<Run, CompletableFuture<Long>> command) {
    long sum = 0;
    for (List<Run> window : Lists.partition(runs(redis.isCluster(), mostKeys), MOST_IN_FLIGHT)) {
      for (var reply : window.stream().map(run -> wholeOrSingly(run, command)).toList()) {
        sum += reply.join();
      }
    }
    return sum;
  }

  /** While a slot moves, Redis refuses a command with several of its keys. */
  private static CompletableFuture<Long> wholeOrSingly(
      Run run, Function<Run, CompletableFuture<Long>> command) {
    return command
        .apply(run)
        .exceptionallyCompose(failure -> {
          if (!String.valueOf(Throwables.getRootCause(failure).getMessage())
              .startsWith("TRYAGAIN")) {
            return CompletableFuture.failedFuture(failure);
          }
          return IntStream.range(run.from(), run.to())
              .mapToObj(i -> command.apply(new Run(i, i + 1)))
              .reduce(CompletableFuture.completedFuture(0L), (a, b) -> a.thenCombine(b, Long::sum));
        });
  }

  /** A user's keys are neighbours, so on a cluster they still make one command. */
  private List<Run> runs(boolean bySlot, int mostKeys) {
    List<Run> runs = new ArrayList<>();
    int from = 0;
    int runSlot = 0;
    for (int i = 0; i < keys.size(); i++) {
      int slot = bySlot ? JedisClusterCRC16.getSlot(keys.get(i)) : 0;
      if (i > from && (slot != runSlot || i - from == mostKeys)) {
        runs.add(new Run(from, i));
        from = i;
      }
      runSlot = slot;
    }
    if (from < keys.size()) {
      runs.add(new Run(from, keys.size()));
    }
    return runs;
  }
}
