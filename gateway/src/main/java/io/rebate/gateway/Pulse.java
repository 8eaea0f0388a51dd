package io.rebate.gateway;

import com.google.common.collect.EvictingQueue;
import io.rebate.core.ChinaTime;
import io.rebate.gateway.QueryNode.Reading;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.TotalsTable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The last five minutes of the overview's charts. What could not be measured is null, never 0. */
final class Pulse {
  static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final int SAMPLES = 150;

  /** The networks stop reporting on an order before it is this old. */
  private static final int DAYS_OF_ORDERS = 100;

  record Sample(
      Instant at,
      @Nullable Double ordersPerSecond,
      Map<String, Double> lagSeconds,
      @Nullable Map<String, Double> answersPerSecond,
      @Nullable Double markAgeSeconds) {}

  private record Counters(
      long nanos, LocalDate since, @Nullable Long orders, @Nullable Reading query) {}

  private final Jdbi jdbi;
  private final Vitals vitals;
  private final QueryNode query;
  private final Queue<Sample> samples = EvictingQueue.create(SAMPLES);
  private volatile @Nullable Counters last;

  Pulse(Jdbi jdbi, Vitals vitals, QueryNode query) {
    this.jdbi = jdbi;
    this.vitals = vitals;
    this.query = query;
  }

  void beat() {
    Instant at = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    LocalDate since = ChinaTime.day(at).minusDays(DAYS_OF_ORDERS);
    var now = new Counters(System.nanoTime(), since, orders(since), reading());
    Counters before = last;
    last = now;
    if (before != null) {
      double seconds = (now.nanos() - before.nanos()) / 1e9;
      add(
          new Sample(
              at,
              ordersPerSecond(before, now, seconds),
              vitals.lagSeconds(),
              answersPerSecond(before.query(), now.query(), seconds),
              now.query() == null ? null : now.query().markAgeSeconds()));
    }
  }

  /** Oldest first. */
  synchronized List<Sample> samples() {
    return List.copyOf(samples);
  }

  boolean queryApiIsAway() {
    Counters now = last;
    return query.isSet() && now != null && now.query() == null;
  }

  private synchronized void add(Sample sample) {
    samples.add(sample);
  }

  private @Nullable Long orders(LocalDate since) {
    try {
      return jdbi.withHandle(sql -> TotalsTable.ordersSince(sql, since));
    } catch (JdbiException _) {
      return null;
    }
  }

  private @Nullable Reading reading() {
    try {
      return query.read();
    } catch (Problem _) {
      return null;
    }
  }

  private static @Nullable Double ordersPerSecond(Counters before, Counters now, double seconds) {
    if (before.orders() == null || now.orders() == null || !before.since().equals(now.since())) {
      return null;
    }
    return rate((double) (now.orders() - before.orders()), seconds);
  }

  private static @Nullable Map<String, Double> answersPerSecond(
      @Nullable Reading before, @Nullable Reading now, double seconds) {
    if (before == null || now == null || !Objects.equals(before.startedAt(), now.startedAt())) {
      return null;
    }
    Map<String, Double> rates = new TreeMap<>();
    now.answersByTier()
        .forEach((tier, count) ->
            rates.put(tier, rate(count - before.answersByTier().getOrDefault(tier, 0.0), seconds)));
    return rates;
  }

  private static double rate(double growth, double seconds) {
    return Math.round(Math.max(0, growth) / seconds * 10) / 10.0;
  }
}
