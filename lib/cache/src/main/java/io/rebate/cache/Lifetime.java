package io.rebate.cache;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How long an entry lasts if nothing outdates it.
 *
 * @param refresh the logical expiry: where it is less than {@code redis}, an entry this old is
 *     still served while one reader reloads it
 */
public record Lifetime(Duration local, Duration refresh, Duration redis) {
  public static Lifetime of(Duration local, Duration redis) {
    return new Lifetime(local, redis, redis);
  }

  public boolean expiresLogically() {
    return refresh.compareTo(redis) < 0;
  }

  /** Up to a tenth longer, so that what was loaded together does not expire together. */
  public static long jitteredMillis(Duration lifetime) {
    long millis = lifetime.toMillis();
    return millis + ThreadLocalRandom.current().nextLong(millis / 10 + 1);
  }
}
