package io.rebate.writer;

import com.google.common.util.concurrent.Futures;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.cache.Outdated;
import io.rebate.cache.redis.Redis;
import io.rebate.core.message.Epoch;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks again, a little after each first delete, for copies older than the invalidation. Leases
 * leave none, so this is a second line of defence: it has its own thread and connections, keeps
 * nothing over a restart, and sheds work rather than hold up a first delete.
 */
final class SecondDeletes implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SecondDeletes.class);
  private static final int MOST_WAITING_KEYS = 500_000;

  private final Redis redis;
  private final Feed feed;
  private final Duration delay;
  private final Semaphore room = new Semaphore(MOST_WAITING_KEYS);
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "second-deletes"));
  private final FailsafeExecutor<Object> withRetries =
      Failsafe.with(
              RetryPolicy.builder()
                  .withBackoff(Duration.ofMillis(50), Duration.ofSeconds(2))
                  .withMaxAttempts(8)
                  .build())
          .with(timer);
  private final Counter clean;
  private final Counter found;
  private final Counter abandoned;

  SecondDeletes(Redis redis, Feed feed, Duration delay, MeterRegistry metrics) {
    this.redis = redis;
    this.feed = feed;
    this.delay = delay;
    this.clean = metrics.counter("rebate.writer.second.deletes", "result", "clean");
    this.found = metrics.counter("rebate.writer.second.deletes", "result", "found");
    this.abandoned = metrics.counter("rebate.writer.second.deletes", "result", "abandoned");
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the outcome is counted
  void schedule(Epoch epoch, Outdated outdated, byte[] invalidation) {
    if (!room.tryAcquire(outdated.size())) {
      abandoned.increment();
      return;
    }
    timer.schedule(
        () ->
            withRetries
                .getAsync(() -> deleteOlder(epoch, outdated, invalidation))
                .whenComplete((result, failure) -> {
                  room.release(outdated.size());
                  (failure == null ? result : abandoned).increment();
                }),
        delay.toMillis(),
        TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private Counter deleteOlder(Epoch epoch, Outdated outdated, byte[] invalidation) {
    long older = outdated.deleteOlder(redis, epoch);
    if (older == 0) {
      return clean;
    }
    LOG.warn("A second delete found {} old entries: something writes without a lease", older);
    // A node may have copied one of them.
    Futures.getUnchecked(feed.evict(invalidation));
    return found;
  }
}
