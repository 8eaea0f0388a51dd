package io.rebate.core.money;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What all orders are booked under.
 *
 * @param paused whether no order's available rebate may grow
 * @param cutover orders created before it belong to the system that was moved from; null if none
 */
public record Conditions(Instant now, boolean paused, @Nullable Instant cutover) {
  public static Conditions at(Instant now) {
    return new Conditions(now, false, null);
  }
}
