package io.rebate.core.rulebook;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.core.money.Bps;
import io.rebate.core.money.Terms;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The terms for the orders that match. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Rule(
    String id, @Nullable Match match, Integer shareBps, @Nullable Long capFen, Duration hold) {
  private static final Duration MAX_HOLD = Duration.ofDays(3650);

  public Rule {
    Check.requiredId("id", id, Limits.ID_BYTES);
    checkArgument(shareBps != null, "shareBps is required");
    checkArgument(shareBps >= 0 && shareBps <= Bps.WHOLE, "shareBps must be 0 to %s", Bps.WHOLE);
    checkArgument(
        capFen == null || (capFen >= 0 && capFen <= Limits.MAX_FEN),
        "capFen must be 0 to %s",
        Limits.MAX_FEN);
    checkArgument(hold != null, "hold is required");
    checkArgument(
        !hold.isNegative() && hold.compareTo(MAX_HOLD) <= 0,
        "hold must be 0 to %s days",
        MAX_HOLD.toDays());
    checkArgument(hold.toNanosPart() % 1_000_000 == 0, "hold must be whole milliseconds");
  }

  Match matchOrAny() {
    return match == null ? Match.ANY : match;
  }

  public Terms terms(long rulebookVersion) {
    return new Terms(rulebookVersion, id, shareBps, capFen, hold);
  }
}
