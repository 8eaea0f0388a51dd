package io.rebate.query.tier;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.cache.Entries;
import io.rebate.cache.Entries.Lease;
import io.rebate.cache.Entry;
import io.rebate.cache.Lifetime;
import io.rebate.core.message.Epoch;
import io.rebate.service.settings.Settings;
import java.util.concurrent.CompletableFuture;

/** Fetches an entry from Redis, else from MySQL under a lease. Redis's failures are misses. */
@SuppressWarnings("FutureReturnValueIgnored") // nobody waits for a fill, a release or a refresh
public final class Loader {
  private static final long FIRST_PAUSE_MILLIS = 2;
  private static final long LONGEST_PAUSE_MILLIS = 50;

  private final Entries redis;
  private final GuardedMySql mysql;
  private final Settings.Cache settings;
  private final Counter redisFailures;
  private final Counter refusedFills;

  /** One load's question to Redis. */
  private record Wanted(View<?> view, String key, Epoch epoch, long leastVersion) {}

  public Loader(Entries redis, GuardedMySql mysql, Settings.Cache settings, MeterRegistry metrics) {
    this.redis = redis;
    this.mysql = mysql;
    this.settings = settings;
    this.redisFailures = metrics.counter("rebate.cache.redis.failures");
    this.refusedFills = metrics.counter("rebate.cache.fills.refused");
  }

  CompletableFuture<Served<Entry>> fromMySql(View<?> view) {
    return view.loadThrough(mysql)
        .thenApply(entry -> new Served<>(entry, entry.version(), Source.MYSQL, false));
  }

  /** An entry in Redis that is older than {@code leastVersion} counts as missing. */
  CompletableFuture<Served<Entry>> throughRedis(View<?> view, Epoch epoch, long leastVersion) {
    return epoch.usesRedis()
        ? read(new Wanted(view, view.redisKey(), epoch, leastVersion), 0)
        : fromMySql(view);
  }

  Lifetime lifetime(View<?> view, Entry entry) {
    return entry.equals(Entry.NOT_FOUND)
        ? Lifetime.of(settings.notFoundLocal(), settings.notFoundRedis())
        : view.kind().lifetime(settings);
  }

  private CompletableFuture<Served<Entry>> read(Wanted wanted, long waitedMillis) {
    return redis
        .read(wanted.epoch(), wanted.key(), wanted.view().kind().shape())
        .handle((found, failure) -> {
          if (failure != null) {
            return withoutRedis(wanted);
          }
          if (found.isEmpty() || found.get().entry().version() < wanted.leastVersion()) {
            return leaseOrWait(wanted, waitedMillis);
          }
          if (found.get().isDue()) {
            refresh(wanted);
          }
          Entry entry = found.get().entry();
          return completedFuture(new Served<>(entry, entry.version(), Source.REDIS, false));
        })
        .thenCompose(next -> next);
  }

  private CompletableFuture<Served<Entry>> leaseOrWait(Wanted wanted, long waitedMillis) {
    return redis
        .lease(wanted.epoch(), wanted.key(), wanted.leastVersion())
        .handle((lease, failure) -> {
          if (failure != null) {
            return withoutRedis(wanted);
          }
          if (lease.isPresent()) {
            return loadAndFill(wanted.view(), lease.get());
          }
          return waitedMillis < settings.leaseWait().toMillis()
              ? readLater(wanted, waitedMillis)
              : fromMySql(wanted.view());
        })
        .thenCompose(next -> next);
  }

  private CompletableFuture<Served<Entry>> readLater(Wanted wanted, long waitedMillis) {
    long pause = Math.min(FIRST_PAUSE_MILLIS + waitedMillis, LONGEST_PAUSE_MILLIS);
    return new CompletableFuture<Long>()
        .completeOnTimeout(waitedMillis + pause, pause, MILLISECONDS)
        .thenCompose(waited -> read(wanted, waited));
  }

  private void refresh(Wanted wanted) {
    redis
        .leaseRefresh(wanted.epoch(), wanted.key())
        .thenAccept(lease -> lease.ifPresent(held -> loadAndFill(wanted.view(), held)));
  }

  private CompletableFuture<Served<Entry>> loadAndFill(View<?> view, Lease lease) {
    return fromMySql(view)
        .whenComplete((loaded, failure) -> {
          if (failure != null) {
            redis.release(lease);
            return;
          }
          redis
              .fill(lease, view.kind().shape(), loaded.value(), lifetime(view, loaded.value()))
              .whenComplete((filled, fillFailure) -> {
                if (fillFailure != null) {
                  redisFailures.increment();
                } else if (!filled) {
                  refusedFills.increment();
                }
              });
        });
  }

  private CompletableFuture<Served<Entry>> withoutRedis(Wanted wanted) {
    redisFailures.increment();
    return fromMySql(wanted.view());
  }
}
