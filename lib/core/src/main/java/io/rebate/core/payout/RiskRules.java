package io.rebate.core.payout;

import static com.google.common.base.Preconditions.checkArgument;

import io.rebate.core.Limits;
import io.rebate.core.rulebook.Risk;
import java.util.Optional;

/** Who may take money out, and how much. Each rule gives its first refusal, or none. */
public final class RiskRules {
  /** How a user stands, read under the account's lock. */
  public record Situation(boolean paused, boolean blocked, long availableFen) {}

  private RiskRules() {}

  /** {@code todayFen} is what the user has asked for today and not been given back. */
  public static Optional<Refusal> request(
      Situation user, long amountFen, long todayFen, Risk risk) {
    checkArgument(amountFen > 0 && amountFen <= Limits.MAX_FEN, "amount: %s", amountFen);
    Optional<Refusal> barred = pay(user);
    if (barred.isPresent()) {
      return barred;
    }
    if (risk.minWithdrawalFen() != null && amountFen < risk.minWithdrawalFen()) {
      return Optional.of(Refusal.BELOW_MINIMUM);
    }
    if (amountFen > user.availableFen()) {
      return Optional.of(Refusal.INSUFFICIENT_FUNDS);
    }
    Long limit = risk.dailyWithdrawalLimitFen();
    if (limit != null && todayFen + amountFen > limit) {
      return Optional.of(Refusal.DAILY_LIMIT_EXCEEDED);
    }
    return Optional.empty();
  }

  /** Asked again just before the money leaves: a refund or a block may have come since. */
  public static Optional<Refusal> pay(Situation user) {
    if (user.paused()) {
      return Optional.of(Refusal.WITHDRAWALS_PAUSED);
    }
    if (user.blocked()) {
      return Optional.of(Refusal.USER_BLOCKED);
    }
    return user.availableFen() < 0 ? Optional.of(Refusal.IN_DEBT) : Optional.empty();
  }

  /** Failed attempts count, or numbers could be guessed until one is somebody's lost order. */
  public static Optional<Refusal> claim(int attemptsToday, Risk risk) {
    return risk.claimsPerDay() != null && attemptsToday >= risk.claimsPerDay()
        ? Optional.of(Refusal.TOO_MANY_CLAIMS)
        : Optional.empty();
  }
}
