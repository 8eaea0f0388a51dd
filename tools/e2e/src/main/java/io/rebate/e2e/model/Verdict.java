package io.rebate.e2e.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How an order must stand, in the API's words.
 *
 * @param userId null if nobody owns it
 * @param releaseAt when its hold ends; null until it is confirmed and owned
 */
public record Verdict(
    @Nullable Long userId,
    String status,
    boolean disputed,
    long paidFen,
    long rebateFen,
    @Nullable Instant releaseAt) {

  Balance balance() {
    return status.equals("settled") ? new Balance(0, rebateFen) : new Balance(rebateFen, 0);
  }
}
