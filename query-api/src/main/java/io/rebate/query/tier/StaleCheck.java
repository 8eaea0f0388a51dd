package io.rebate.query.tier;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.cache.Entry;
import io.rebate.service.settings.Settings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tests the promise on live traffic. Now and then it takes the view that is being read, notes what
 * MySQL holds, waits as long as a change may take, and sees whether the cache has caught up.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a check that is refused is skipped
public final class StaleCheck implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StaleCheck.class);

  private final TieredCache cache;
  private final GuardedMySql mysql;
  private final long graceMillis;
  private final Counter current;
  private final Counter stale;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "stale-check"));

  public StaleCheck(
      TieredCache cache, GuardedMySql mysql, Settings.Cache settings, MeterRegistry metrics) {
    this.cache = cache;
    this.mysql = mysql;
    this.graceMillis = settings.markMaxAge().toMillis();
    this.current = metrics.counter("rebate.cache.checks", "result", "current");
    this.stale = metrics.counter("rebate.cache.checks", "result", "stale");
    Gauge.builder(
            "rebate.cache.stale.read.ratio",
            () -> stale.count() / Math.max(1, stale.count() + current.count()))
        .register(metrics);
    long interval = settings.checkInterval().toMillis();
    timer.scheduleWithFixedDelay(
        () -> cache.sampleNext(this::check), interval, interval, MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private <T> void check(View<T> view) {
    if (view.kind().needsMarks()) {
      mysql
          .read("check", "check", view::load)
          .thenAcceptAsync(
              truth -> cache.peek(view).thenAccept(served -> judge(view, truth, served)),
              CompletableFuture.delayedExecutor(graceMillis, MILLISECONDS, timer));
    }
  }

  private <T> void judge(View<T> view, Entry truth, Served<T> served) {
    if (served.stale() || served.source() == Source.MYSQL) {
      return;
    }
    if (served.version() > truth.version() || served.value().equals(view.open(truth))) {
      current.increment();
    } else {
      stale.increment();
      LOG.warn(
          "A cached {} of version {} differs from MySQL's of version {}",
          view.kind().label(),
          served.version(),
          truth.version());
    }
  }
}
