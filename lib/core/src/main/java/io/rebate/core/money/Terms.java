package io.rebate.core.money;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a user gets of an order's commission, and when. Fixed once the order has an owner. */
public record Terms(
    long rulebookVersion, String ruleId, int shareBps, @Nullable Long capFen, Duration hold) {

  /** Whether only the rulebook's version tells them apart. */
  public boolean sameRuleAs(Terms other) {
    return equals(
        new Terms(rulebookVersion, other.ruleId, other.shareBps, other.capFen, other.hold));
  }

  public long rebateFen(long commissionFen) {
    long share = Bps.of(commissionFen, shareBps);
    return capFen == null ? share : Math.min(capFen, share);
  }
}
