package io.rebate.gateway.pull;

import static java.util.Comparator.naturalOrder;

import io.rebate.store.pull.FeedId;
import io.rebate.store.pull.Gaps;
import java.time.Instant;
import java.util.List;

/**
 * Closes crowded gaps. Rows that share a second of update were created at different times, so they
 * are found by reading all of history by creation time. Gaps that arise meanwhile wait for the next
 * sweep, which serves them all at once.
 */
final class Sweep {
  private final FeedId feed;
  private final Walk walk;
  private final Gaps gaps;
  private List<Gaps.Open> served = List.of();
  private Instant from = Instant.EPOCH;
  private Instant to = Instant.EPOCH;

  Sweep(FeedId feed, Walk byCreation, Gaps gaps) {
    this.feed = feed;
    this.walk = byCreation;
    this.gaps = gaps;
  }

  /** Reads one window. False if there is nothing to sweep. */
  boolean step() {
    if (!from.isBefore(to)) {
      served = gaps.toSweep(feed);
      if (served.isEmpty()) {
        return false;
      }
      from = served.stream().map(Gaps.Open::sweptTo).min(naturalOrder()).orElseThrow();
      Instant last = served.stream().map(open -> open.gap().to()).max(naturalOrder()).orElseThrow();
      to = last.plusSeconds(1);
    }
    from = walk.step(from, to);
    gaps.swept(served, from);
    return true;
  }
}
