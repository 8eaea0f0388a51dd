package io.rebate.query.tier;

import io.rebate.core.message.Epoch;
import io.rebate.core.message.Mark;
import java.time.Duration;

/** How far this node may trust what is cached. Only the feed's thread changes it. */
public final class Freshness {
  /** How far another host's clock may be ahead of this one's. */
  private static final long CLOCK_LEAD_MILLIS = 100;

  private static final Mark NO_MARK = new Mark(0, Epoch.WITHOUT_REDIS);

  private final long maxAgeMillis;
  private volatile Trust trust = new Trust(NO_MARK, 0);

  /** Read as one, so that a new mark never vouches for what an earlier generation loaded. */
  record Trust(Mark mark, long generation) {}

  public Freshness(Duration maxAge) {
    this.maxAgeMillis = maxAge.toMillis();
  }

  public boolean isFresh(long nowMillis) {
    return isFresh(trust, nowMillis);
  }

  /** Until when an answer that is asked for now, and takes its time, may leave unmarked. */
  public long deadlineMillis(long nowMillis) {
    Trust now = trust;
    long oldestRead = nowMillis - TieredCache.JOIN_MILLIS;
    return maxAgeMillis + (isFresh(now, nowMillis) ? now.mark().atMillis() : oldestRead);
  }

  /** Infinite before the first mark. */
  public double markAgeSeconds() {
    Mark mark = trust.mark();
    return mark.equals(NO_MARK)
        ? Double.POSITIVE_INFINITY
        : (System.currentTimeMillis() - mark.atMillis()) / 1000.0;
  }

  Trust trust() {
    return trust;
  }

  boolean isFresh(Trust trust, long nowMillis) {
    return nowMillis - trust.mark().atMillis() < maxAgeMillis && !isAhead(trust.mark(), nowMillis);
  }

  /** Passes over a mark from the future, and a late one from a writer that has been replaced. */
  void accept(Mark mark, long nowMillis) {
    Trust last = trust;
    boolean isLate = mark.atMillis() < last.mark().atMillis() && !isAhead(last.mark(), nowMillis);
    if (isLate || isAhead(mark, nowMillis)) {
      return;
    }
    // As an epoch ends, a node may have refilled from a primary that no longer got the deletes.
    Epoch before = last.mark().epoch();
    boolean mayHoldOld = before.usesRedis() && !before.equals(mark.epoch());
    trust = new Trust(mark, last.generation() + (mayHoldOld ? 1 : 0));
  }

  /** Outdates all that the local tier holds or is loading, and waits for a new mark. */
  void reset() {
    trust = new Trust(NO_MARK, trust.generation() + 1);
  }

  private static boolean isAhead(Mark mark, long nowMillis) {
    return mark.atMillis() > nowMillis + CLOCK_LEAD_MILLIS;
  }
}
