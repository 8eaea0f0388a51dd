package io.rebate.core.money;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a user gets of an order's commission, and when. Fixed once the order has an owner. */
public record Terms(
    long rulebookVersion, String ruleId, int shareBps, @Nullable Long capFen, Duration hold) {

  public long rebateFen(long commissionFen) {
    long share = Bps.of(commissionFen, shareBps);
    return capFen == null ? share : Math.min(capFen, share);
  }
}
