package io.rebate.writer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Comparators;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.rebate.cache.CacheReport;
import io.rebate.cache.Keys;
import io.rebate.cache.redis.Redis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the cache report into the log and the metrics, slowly enough to run during a sale. */
final class DailyReport implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DailyReport.class);

  /** At most 2,000 keys a second. */
  private static final Duration REST = Duration.ofMillis(CacheReport.KEYS_PER_STEP / 2);

  /** So that a writer which is restarted every day still reports. */
  private static final Duration FIRST_AFTER = Duration.ofMinutes(15);

  private final Redis redis;
  private final Keys keys;
  private final MultiGauge keyCounts;
  private final MultiGauge bytes;
  private final AtomicLong biggestKeyBytes = new AtomicLong();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "cache-report"));

  DailyReport(Redis redis, Keys keys, MeterRegistry metrics) {
    this.redis = redis;
    this.keys = keys;
    this.keyCounts = MultiGauge.builder("rebate.redis.keys").register(metrics);
    this.bytes = MultiGauge.builder("rebate.redis.bytes").register(metrics);
    metrics.gauge("rebate.redis.biggest.key.bytes", biggestKeyBytes);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // run logs its own failures
  void repeat(Duration interval, BooleanSupplier isActive) {
    timer.scheduleWithFixedDelay(
        () -> {
          if (isActive.getAsBoolean()) {
            run();
          }
        },
        Comparators.min(interval, FIRST_AFTER).toMillis(),
        interval.toMillis(),
        MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void run() {
    try {
      CacheReport report = CacheReport.scan(redis, keys, REST);
      report.text().lines().filter(line -> !line.isEmpty()).forEach(LOG::info);
      export(report);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LOG.warn("The cache report failed", e);
    }
  }

  private void export(CacheReport report) {
    List<MultiGauge.Row<?>> keyRows = new ArrayList<>();
    List<MultiGauge.Row<?>> byteRows = new ArrayList<>();
    report
        .usage()
        .forEach((kind, encodings) ->
            encodings.forEach((encoding, used) -> {
              Tags tags = Tags.of("kind", kind, "encoding", encoding);
              keyRows.add(MultiGauge.Row.of(tags, used.keys()));
              byteRows.add(MultiGauge.Row.of(tags, used.bytes()));
            }));
    keyCounts.register(keyRows, true);
    bytes.register(byteRows, true);
    biggestKeyBytes.set(report.biggest().isEmpty() ? 0 : report.biggest().getFirst().bytes());
  }
}
