package io.rebate.query.tier;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * This node's values, bounded in bytes, and its loads in flight, at most one for each key. A value
 * that is evicted or expired stays as the last one known, until a newer takes its place.
 */
final class LocalTier {
  private static final int OVERHEAD_BYTES = 500;

  /** A sample tells what is hot, and noting a read costs as much as finding its value. */
  private static final int READS_PER_NOTED = 8;

  private final Cache<String, Kept<?>> values;
  private final Policy<String, Kept<?>> policy;
  private final ConcurrentMap<String, Load<?>> loads = new ConcurrentHashMap<>();

  /** A value, and for how long it is current. */
  static final class Kept<T> {
    final long version;
    private final T value;
    private final long generation;
    private final int bytes;
    private volatile long untilMillis;

    Kept(T value, long version, int bytes, long generation, long untilMillis) {
      this.value = value;
      this.version = version;
      this.bytes = bytes;
      this.generation = generation;
      this.untilMillis = untilMillis;
    }

    /** Made for each hit, which is cheaper than fetching a kept one from memory. */
    Served<T> served(boolean stale) {
      return new Served<>(value, version, Source.LOCAL, stale);
    }

    boolean isCurrent(long currentGeneration, long nowMillis) {
      return generation == currentGeneration && nowMillis < untilMillis;
    }
  }

  /** A load in flight; {@code direct} if it leaves Redis out. */
  record Load<T>(
      CompletableFuture<Served<T>> result, long generation, long startedAtMillis, boolean direct) {}

  LocalTier(long mostBytes, Duration lastKnownFor) {
    this.values =
        Caffeine.newBuilder()
            .maximumWeight(mostBytes)
            .weigher((String key, Kept<?> kept) -> OVERHEAD_BYTES + key.length() + kept.bytes)
            .expireAfterWrite(lastKnownFor)
            // Handing each round of upkeep to another thread costs more than doing it.
            .executor(Runnable::run)
            .build();
    this.policy = values.policy();
  }

  @SuppressWarnings("unchecked") // a key belongs to one kind of view
  <T> @Nullable Kept<T> kept(View<T> view) {
    boolean noted = ThreadLocalRandom.current().nextInt(READS_PER_NOTED) == 0;
    return (Kept<T>)
        (noted ? values.getIfPresent(view.key()) : policy.getIfPresentQuietly(view.key()));
  }

  boolean holds(String key) {
    return policy.getIfPresentQuietly(key) != null;
  }

  /** The load in flight if it may be joined. Else {@code next}, which takes its place. */
  @SuppressWarnings("unchecked") // a key belongs to one kind of view
  <T> Load<T> joinOrBegin(View<T> view, Load<T> next, Predicate<Load<?>> mayJoin) {
    return (Load<T>)
        loads.merge(view.key(), next, (running, mine) -> mayJoin.test(running) ? running : mine);
  }

  /** Ends a load, and keeps its value unless the load was cancelled or replaced meanwhile. */
  <T> void finish(View<T> view, Load<T> load, @Nullable Kept<T> value) {
    loads.computeIfPresent(
        view.key(),
        (key, running) -> {
          if (!running.equals(load)) {
            return running;
          }
          if (value != null) {
            values.put(key, value);
          }
          return null;
        });
  }

  /** In this order: a load that ends before it can be cancelled has put its value by then. */
  void evict(String key) {
    loads.remove(key);
    Kept<?> kept = policy.getIfPresentQuietly(key);
    if (kept != null) {
      kept.untilMillis = 0;
    }
  }

  long bytes() {
    return policy.eviction().orElseThrow().weightedSize().orElseThrow();
  }
}
