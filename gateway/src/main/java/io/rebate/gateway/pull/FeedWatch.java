package io.rebate.gateway.pull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.rebate.gateway.pull.PullException.Kind;
import io.rebate.store.pull.Cursors;
import io.rebate.store.pull.Cursors.Fault;
import io.rebate.store.pull.FeedId;
import io.rebate.store.pull.Gap;
import io.rebate.store.pull.Gaps;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Tells of one puller's troubles: in the log, in metrics and, through MySQL, in the status. */
final class FeedWatch implements Line.Observer {
  private static final Logger LOG = LoggerFactory.getLogger(Puller.class);
  private static final Duration LOG_PAUSE = Duration.ofMinutes(1);

  private final FeedId feed;
  private final Cursors cursors;
  private final Gaps gaps;
  private final MeterRegistry metrics;
  private final Map<Kind, Instant> quietUntil = new EnumMap<>(Kind.class);
  private @Nullable Fault fault;
  private boolean logged;

  /** False at first: an earlier puller may have left a fault. */
  private boolean shownWorking;

  FeedWatch(FeedId feed, Cursors cursors, Gaps gaps, MeterRegistry metrics) {
    this.feed = feed;
    this.cursors = cursors;
    this.gaps = gaps;
    this.metrics = metrics;
  }

  static Tags tags(FeedId feed) {
    return Tags.of("network", feed.network(), "feed", feed.name());
  }

  @Override
  public void sent(long accepted, long refused) {
    count("rebate.pull.calls", "outcome", "page", 1);
    count("rebate.pull.rows", "verdict", "accepted", accepted);
    count("rebate.pull.rows", "verdict", "rejected", refused);
  }

  @Override
  public void failed(PullException failure) {
    Instant now = Instant.now();
    String kind = failure.kind().label();
    count("rebate.pull.calls", "outcome", kind, 1);
    if (now.isAfter(quietUntil.getOrDefault(failure.kind(), Instant.MIN))) {
      LOG.atLevel(failure.kind() == Kind.DENIED ? Level.ERROR : Level.WARN)
          .log("{} {}: {}", feed, kind, failure.getMessage());
      quietUntil.put(failure.kind(), now.plus(LOG_PAUSE));
      logged = true;
    }
    Instant since = fault != null && fault.kind().equals(kind) ? fault.since() : now;
    fault = new Fault(kind, failure.getMessage(), since);
    shownWorking = false;
    try {
      cursors.setFault(feed, fault);
    } catch (JdbiException e) {
      LOG.debug("{}: MySQL did not take the fault", feed, e);
    }
  }

  /** A window has been read. */
  void working() {
    if (logged) {
      LOG.info("{}: working again", feed);
      logged = false;
    }
    if (!shownWorking) {
      fault = null;
      cursors.setFault(feed, null);
      shownWorking = true;
    }
  }

  /** Throws if MySQL does not take the gap, so that no cursor passes it unrecorded. */
  void missed(Gap gap) {
    if (gaps.add(gap)) {
      LOG.atLevel(gap.cause() == Gap.Cause.CROWDED ? Level.WARN : Level.ERROR).log("{}", gap);
    }
  }

  private void count(String name, String label, String value, long amount) {
    metrics.counter(name, tags(feed).and(label, value)).increment((double) amount);
  }
}
