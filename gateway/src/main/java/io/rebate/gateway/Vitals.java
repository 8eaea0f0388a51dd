package io.rebate.gateway;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.service.Kafka;
import io.rebate.store.desk.Arrears;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Gauges of how far the jobs and the cache-writer are behind. They are measured here, from outside,
 * because a part that is down reports nothing. One that cannot be read is NaN, never an old value.
 */
final class Vitals implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  private final MeterRegistry metrics;
  private final Map<String, Backlog> backlogs = new ConcurrentHashMap<>();
  private final List<Chore> chores;
  private volatile @Nullable Arrears arrears;
  private volatile ImmutableSortedMap<String, Double> lagSeconds = ImmutableSortedMap.of();

  Vitals(Jdbi jdbi, Kafka kafka, Collection<String> networks, MeterRegistry metrics) {
    this.metrics = metrics;
    gauge("rebate.holds.overdue", () -> arrears, Arrears::overdueHolds);
    gauge("rebate.outbox.age.seconds", () -> arrears, read -> read.outboxAgeMillis() / 1000.0);
    gauge("rebate.dead.letters.waiting", () -> arrears, Arrears::deadLetters);
    gauge("rebate.paused", () -> arrears, read -> read.paused() ? 1 : 0);
    for (String network : networks) {
      Supplier<@Nullable Backlog> backlog = () -> backlogs.get(network);
      gauge("rebate.backlog.records", backlog, Backlog::records, "network", network);
      gauge("rebate.backlog.age.seconds", backlog, Vitals::ageSeconds, "network", network);
    }
    chores =
        List.of(
            Chore.start("the arrears' gauges", INTERVAL, () -> readArrears(jdbi)),
            Chore.start("the backlog's gauges", INTERVAL, () -> readBacklogs(kafka, networks)));
  }

  /** How long each network's oldest unbooked record had waited at the last reading, if any. */
  Map<String, Double> lagSeconds() {
    return lagSeconds;
  }

  @Override
  public void close() {
    chores.forEach(Chore::close);
  }

  private void readArrears(Jdbi jdbi) {
    try {
      arrears = jdbi.withHandle(Arrears::read);
    } catch (RuntimeException e) {
      arrears = null;
      throw e;
    }
  }

  private void readBacklogs(Kafka kafka, Collection<String> networks) {
    try (Consumer<byte[], byte[]> reader = Backlog.reader(kafka)) {
      networks.forEach(
          name -> backlogs.put(name, Backlog.read(reader, kafka.topics().orders(name))));
    } catch (RuntimeException e) {
      backlogs.clear();
      throw e;
    } finally {
      lagSeconds = ImmutableSortedMap.copyOf(Maps.transformValues(backlogs, Vitals::ageSeconds));
    }
  }

  private static double ageSeconds(Backlog backlog) {
    return backlog.records() == 0
        ? 0
        : Duration.between(backlog.bookedUntil(), Instant.now()).toSeconds();
  }

  private <T> void gauge(
      String name, Supplier<@Nullable T> reading, ToDoubleFunction<T> figure, String... tags) {
    Gauge.builder(
            name,
            () -> {
              T last = reading.get();
              return last == null ? Double.NaN : figure.applyAsDouble(last);
            })
        .tags(tags)
        .register(metrics);
  }
}
