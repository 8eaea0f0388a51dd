package io.rebate.gateway.pull;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.gateway.pull.PullException.Kind;
import io.rebate.store.pull.Cursors.Standing;
import io.rebate.store.pull.FeedId;
import io.rebate.store.pull.Gaps;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;

/** What MySQL last said of each feed. Every gateway shows it, so lag grows even if none pulls. */
final class PullGauges {
  private final MeterRegistry metrics;
  private volatile List<Standing> standings = List.of();
  private volatile List<Gaps.Open> gaps = List.of();

  PullGauges(List<FeedId> feeds, MeterRegistry metrics) {
    this.metrics = metrics;
    for (FeedId feed : feeds) {
      gauge("rebate.pull.lag.seconds", feed, PullGauges::lagSeconds);
      gauge("rebate.pull.denied", feed, standing -> isDenied(standing) ? 1 : 0);
      gauge(
          "rebate.pull.gaps",
          feed,
          standing -> gaps.stream().filter(open -> open.gap().feed().equals(feed)).count());
    }
  }

  static long lagSeconds(Standing standing) {
    return Math.max(0, Duration.between(standing.firstPassTo(), Instant.now()).toSeconds());
  }

  void update(List<Standing> standings, List<Gaps.Open> gaps) {
    this.standings = standings;
    this.gaps = gaps;
  }

  private static boolean isDenied(Standing standing) {
    return standing.fault() != null && standing.fault().kind().equals(Kind.DENIED.label());
  }

  private void gauge(String name, FeedId feed, ToLongFunction<Standing> value) {
    Gauge.builder(name, () -> valueOf(feed, value)).tags(FeedWatch.tags(feed)).register(metrics);
  }

  private double valueOf(FeedId feed, ToLongFunction<Standing> value) {
    return standings.stream()
        .filter(standing -> standing.feed().equals(feed))
        .mapToDouble(standing -> (double) value.applyAsLong(standing))
        .findFirst()
        .orElse(Double.NaN);
  }
}
