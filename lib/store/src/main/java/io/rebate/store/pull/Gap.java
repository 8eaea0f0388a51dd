package io.rebate.store.pull;

import java.time.Instant;

/** A span of which some rows could not be read. */
public record Gap(FeedId feed, Cause cause, Instant from, Instant to) {
  /** Why not. */
  public enum Cause {
    /** The network keeps it no longer. */
    EXPIRED,
    /** More rows were updated in a second than the network pages through. A sweep finds them. */
    CROWDED,
    /** As crowded, with no other way to ask. */
    UNREADABLE,
    /** The network counts more rows than it gives, however often it is asked. */
    MISCOUNTED
  }

  @Override
  public String toString() {
    String why =
        switch (cause) {
          case EXPIRED -> "is older than the 90 days that the network keeps";
          case CROWDED -> "has more rows than the network pages through; sweeping by creation time";
          case UNREADABLE -> "has more rows than the network pages through; some are unread";
          case MISCOUNTED -> "has fewer rows than the network counts; some may be unread";
        };
    return "%s: the span from %s to %s %s".formatted(feed, from, to, why);
  }
}
