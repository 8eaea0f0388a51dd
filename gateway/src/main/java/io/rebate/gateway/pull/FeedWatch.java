package io.rebate.gateway.pull;

import static java.util.Objects.requireNonNullElse;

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
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Tells of one puller's troubles: in the log, in metrics and, through MySQL, in the status. */
final class FeedWatch {
  private static final Logger LOG = LoggerFactory.getLogger(Puller.class);
  private static final Duration LOG_PAUSE = Duration.ofMinutes(1);

  final FeedId feed;
  private final Cursors cursors;
  private final Gaps gaps;
  private final MeterRegistry metrics;
  private final Map<Kind, Instant> quietUntil = new EnumMap<>(Kind.class);
  private final List<Reader> readers = new ArrayList<>();

  FeedWatch(FeedId feed, Cursors cursors, Gaps gaps, MeterRegistry metrics) {
    this.feed = feed;
    this.cursors = cursors;
    this.gaps = gaps;
    this.metrics = metrics;
  }

  static Tags tags(FeedId feed) {
    return Tags.of("network", feed.network(), "feed", feed.name());
  }

  /** The status shows the fault of the earliest reader that has one. */
  synchronized Reader reader() {
    var reader = new Reader();
    readers.add(reader);
    return reader;
  }

  /** One of the feed's threads. */
  final class Reader implements Line.Observer {
    private volatile @Nullable Fault fault;
    private volatile @Nullable Instant cutOffSince;
    private boolean logged;

    @Override
    public void sent(long accepted, long refused) {
      cutOffSince = null;
      count("rebate.pull.calls", "outcome", "page", 1);
      count("rebate.pull.rows", "verdict", "accepted", accepted);
      count("rebate.pull.rows", "verdict", "rejected", refused);
    }

    @Override
    public void failed(PullException failure) {
      Instant now = Instant.now();
      String kind = failure.kind().label();
      count("rebate.pull.calls", "outcome", kind, 1);
      logged |= log(failure, now);
      Fault last = fault;
      Instant since = last != null && last.kind().equals(kind) ? last.since() : now;
      fault = new Fault(kind, failure.getMessage(), since);
      Instant cutOff = cutOffSince;
      cutOffSince = failure.kind() == Kind.THROTTLED ? null : requireNonNullElse(cutOff, now);
      try {
        show();
      } catch (JdbiException e) {
        LOG.debug("{}: MySQL did not take the fault", feed, e);
      }
    }

    /** A window has been read. The status may still hold another gateway's fault. */
    void working() {
      if (logged) {
        LOG.info("{}: working again", feed);
        logged = false;
      }
      fault = null;
      show();
    }

    /** A step went well, though it may have found nothing to read. */
    void ended(boolean readWindow) {
      if (readWindow || fault != null) {
        working();
      }
    }

    boolean isCutOffFor(Duration time) {
      Instant since = cutOffSince;
      return since != null && since.plus(time).isBefore(Instant.now());
    }
  }

  /** Throws if MySQL does not take the gap, so that no cursor passes it unrecorded. */
  void missed(Gap gap) {
    if (gaps.add(gap)) {
      LOG.atLevel(gap.cause() == Gap.Cause.CROWDED ? Level.WARN : Level.ERROR).log("{}", gap);
    }
  }

  private synchronized void show() {
    cursors.setFault(
        feed,
        readers.stream()
            .map(reader -> reader.fault)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null));
  }

  private synchronized boolean log(PullException failure, Instant now) {
    if (now.isBefore(quietUntil.getOrDefault(failure.kind(), Instant.MIN))) {
      return false;
    }
    LOG.atLevel(failure.kind() == Kind.DENIED ? Level.ERROR : Level.WARN)
        .log("{} {}: {}", feed, failure.kind().label(), failure.getMessage());
    quietUntil.put(failure.kind(), now.plus(LOG_PAUSE));
    return true;
  }

  private void count(String name, String label, String value, long amount) {
    metrics.counter(name, tags(feed).and(label, value)).increment((double) amount);
  }
}
