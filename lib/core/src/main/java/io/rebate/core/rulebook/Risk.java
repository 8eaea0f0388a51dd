package io.rebate.core.rulebook;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** Limits on what one user may do. An absent one does not apply. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Risk(
    @Nullable Long minWithdrawalFen,
    @Nullable Long dailyWithdrawalLimitFen,
    @Nullable Integer claimsPerDay) {

  public Risk {
    checkArgument(minWithdrawalFen == null || minWithdrawalFen >= 0, "minWithdrawalFen is below 0");
    checkArgument(
        dailyWithdrawalLimitFen == null || dailyWithdrawalLimitFen >= 0,
        "dailyWithdrawalLimitFen is below 0");
    checkArgument(claimsPerDay == null || claimsPerDay >= 0, "claimsPerDay is below 0");
  }
}
