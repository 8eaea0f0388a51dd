package io.rebate.gateway.pull;

import static com.google.common.collect.Comparators.min;

import io.rebate.gateway.pull.PullException.Kind;
import io.rebate.store.pull.Gap;
import io.rebate.store.pull.Gap.Cause;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Goes through a feed's time in windows that are as wide as the network and its rows allow. */
final class Walk {
  private static final Duration HISTORY = Duration.ofDays(90);

  /** The start of history moves on, and the network's clock differs: keep clear of the edge. */
  private static final Duration MARGIN = Duration.ofMinutes(5);

  /** Nearer than this, a network that calls a window too old is taken to be at fault. */
  private static final Duration SURELY_KEPT = HISTORY.minusDays(2);

  /** Taobao's limit during a sale. Nothing says when one ends, so the usual limit is retried. */
  private static final long SALE_SECONDS = Duration.ofMinutes(20).toSeconds();

  private static final Duration NARROW_FOR = Duration.ofHours(1);

  /** A window with fewer rows is far enough from every cap for the next to be twice as wide. */
  private static final int FEW_ROWS = 2500;

  private final Line line;
  private final Feed feed;
  private final Consumer<Gap> gaps;
  private long seconds;
  private long limitSeconds;
  private Instant narrowUntil = Instant.MIN;

  Walk(Line line, Feed feed, Consumer<Gap> gaps) {
    this.line = line;
    this.feed = feed;
    this.gaps = gaps;
    this.seconds = feed.longestWindow().toSeconds();
  }

  static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS);
  }

  /** For a walk that is no first reading, and so has no news when it meets the end of history. */
  static Consumer<Gap> unlessExpired(Consumer<Gap> gaps) {
    return gap -> {
      if (gap.cause() != Cause.EXPIRED) {
        gaps.accept(gap);
      }
    };
  }

  /**
   * Reads one window that starts at {@code from}, and returns its end. By then Kafka has its rows,
   * or the gap has been reported.
   */
  Instant step(Instant from, Instant to) {
    Instant oldest = now().minus(HISTORY).plus(MARGIN);
    if (from.isBefore(oldest)) {
      return skip(Cause.EXPIRED, new Window(from, min(to, oldest.plus(MARGIN))));
    }
    if (now().isAfter(narrowUntil)) {
      limitSeconds = feed.longestWindow().toSeconds();
    }
    while (true) {
      var window = new Window(from, min(to, from.plusSeconds(Math.min(seconds, limitSeconds))));
      try {
        if (readOrSplit(window)) {
          return window.to();
        }
      } catch (PullException fault) {
        if (fault.kind() == Kind.TOO_OLD && from.isBefore(now().minus(SURELY_KEPT))) {
          return skip(Cause.EXPIRED, window);
        }
        if (fault.kind() != Kind.TOO_LONG || !window.canSplit()) {
          throw fault;
        }
        limitSeconds = window.seconds() > SALE_SECONDS ? SALE_SECONDS : window.seconds() / 2;
        narrowUntil = now().plus(NARROW_FOR);
      }
    }
  }

  /** False if a narrower window has to be tried. */
  private boolean readOrSplit(Window window) {
    OptionalInt rows = read(window);
    if (rows.isPresent()) {
      if (rows.getAsInt() < FEW_ROWS) {
        seconds = Math.max(seconds, 2 * window.seconds());
      }
      return true;
    }
    seconds = Math.max(1, window.seconds() / 4);
    if (!window.canSplit()) {
      readEachEnd(window);
    }
    return !window.canSplit();
  }

  /**
   * The narrowest window holds two seconds if the network includes both ends, and each may fit by
   * itself. If it does not, a window of no length is refused or empty, which proves nothing.
   */
  private void readEachEnd(Window window) {
    var first = new Window(window.from(), window.from());
    var second = new Window(window.to(), window.to());
    Cause cause = feed.byCreation().isPresent() ? Cause.CROWDED : Cause.UNREADABLE;
    OptionalInt inFirst;
    OptionalInt inSecond;
    try {
      inFirst = read(first);
      inSecond = read(second);
    } catch (PullException fault) {
      if (!fault.refusesQuery()) {
        throw fault;
      }
      skip(cause, window);
      return;
    }
    if (inFirst.isEmpty()) {
      skip(cause, first);
    }
    if (inSecond.isEmpty()) {
      skip(cause, second);
    }
    if (inFirst.equals(OptionalInt.of(0)) && inSecond.equals(inFirst)) {
      skip(cause, window);
    }
  }

  /** The number of rows, or nothing if some were out of reach. */
  private OptionalInt read(Window window) {
    var haul = new Haul(line, feed);
    try {
      if (!feed.read(window, haul)) {
        return OptionalInt.empty();
      }
      // Not split: under a count that is always wrong, that would go on down to each second.
      if (haul.isShortOfCount()) {
        skip(Cause.MISCOUNTED, window);
      }
      return OptionalInt.of(haul.rows());
    } catch (PullException fault) {
      if (fault.kind() != Kind.TOO_FULL) {
        throw fault;
      }
      return OptionalInt.empty();
    }
  }

  private Instant skip(Cause cause, Window window) {
    gaps.accept(new Gap(line.account.id(feed), cause, window.from(), window.to()));
    return window.to();
  }
}
