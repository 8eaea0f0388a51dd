package io.rebate.writer;

import com.google.common.util.concurrent.Futures;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.cache.Keys;
import io.rebate.cache.Outdated;
import io.rebate.cache.redis.Redis;
import io.rebate.core.message.Epoch;
import io.rebate.core.message.Invalidation;
import io.rebate.store.outbox.WriterTerm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies invalidations, to Redis and only then to the feed, and keeps the epoch true: it begins a
 * new one whenever a primary may lack a delete. Used by one thread.
 */
final class Evictor {
  private static final Logger LOG = LoggerFactory.getLogger(Evictor.class);

  private final Redis redis;
  private final Keys keys;
  private final Feed feed;
  private final SecondDeletes secondDeletes;
  private final Duration patience;
  private final Counter deleted;
  private final Counter failures;
  private final Counter epochs;

  private volatile Epoch epoch = Epoch.WITHOUT_REDIS;
  private boolean failing;
  private long failingSinceNanos;

  Evictor(
      Redis redis,
      Keys keys,
      Feed feed,
      SecondDeletes secondDeletes,
      Duration patience,
      MeterRegistry metrics) {
    this.redis = redis;
    this.keys = keys;
    this.feed = feed;
    this.secondDeletes = secondDeletes;
    this.patience = patience;
    this.deleted = metrics.counter("rebate.writer.keys.deleted");
    this.failures = metrics.counter("rebate.writer.delete.failures");
    this.epochs = metrics.counter("rebate.writer.epochs");
  }

  Epoch epoch() {
    return epoch;
  }

  /** Goes on in the last term's epoch, so that a takeover leaves the cache warm. */
  void inherit(WriterTerm term) {
    epoch = term.epoch();
    failing = false;
  }

  /** Follows a change of primaries, or goes on without Redis once deletes have failed too long. */
  void reviewEpoch(WriterTerm term) {
    Set<String> primaries = redis.primaries();
    if (!primaries.isEmpty() && !primaries.equals(epoch.primaries())) {
      begin(term, Epoch.begin(primaries));
    } else if (failing && System.nanoTime() - failingSinceNanos > patience.toNanos()) {
      begin(term, Epoch.WITHOUT_REDIS);
    }
  }

  /** Returns once Redis is done and Kafka has the evictions. Safe to repeat after a failure. */
  void apply(WriterTerm term, List<byte[]> invalidations) {
    List<Future<?>> sent = new ArrayList<>();
    for (byte[] invalidation : invalidations) {
      Outdated outdated;
      try {
        outdated = new Outdated(keys, Invalidation.decode(invalidation));
      } catch (RuntimeException e) {
        LOG.error("An invalidation is unreadable, so all that is cached is dropped", e);
        begin(term, Epoch.begin(epoch.primaries()));
        sent.add(feed.reset());
        continue;
      }
      if (epoch.usesRedis()) {
        delete(outdated);
        secondDeletes.schedule(epoch, outdated, invalidation);
      }
      sent.add(feed.evict(invalidation));
    }
    sent.forEach(Futures::getUnchecked);
  }

  private void delete(Outdated outdated) {
    long startedAtNanos = System.nanoTime();
    try {
      deleted.increment((double) outdated.delete(redis, epoch));
    } catch (CompletionException e) {
      failures.increment();
      failingSinceNanos = failing ? failingSinceNanos : startedAtNanos;
      failing = true;
      throw e;
    }
  }

  /** Called when all that was pending has been applied. */
  void caughtUp() {
    failing = false;
  }

  /** Recorded before it is used, or a successor could go on in an epoch that has missed deletes. */
  private void begin(WriterTerm term, Epoch next) {
    if (!term.record(next)) {
      throw new Deposed();
    }
    epoch = next;
    failing = false;
    epochs.increment();
    LOG.info("Epoch {} begins, with {} Redis primaries", next.id(), next.primaries().size());
  }
}
