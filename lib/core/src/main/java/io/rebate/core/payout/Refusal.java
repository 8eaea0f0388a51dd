package io.rebate.core.payout;

/** Why a withdrawal, a step or a claim is refused. In lower case, these are the API's codes. */
public enum Refusal {
  WITHDRAWALS_PAUSED("An operator has paused withdrawals"),
  USER_BLOCKED("The user is blocked"),
  IN_DEBT("The user is in debt, until later rebates repay it"),
  BELOW_MINIMUM("The amount is below the rulebook's minWithdrawalFen"),
  INSUFFICIENT_FUNDS("The amount is more than is available"),
  DAILY_LIMIT_EXCEEDED("Today's withdrawals would pass the rulebook's dailyWithdrawalLimitFen"),
  IDEMPOTENCY_KEY_REUSED("The Idempotency-Key was used for another amount or payee"),
  WRONG_STATUS("That step does not follow from the withdrawal's status"),
  REFERENCE_DIFFERS("The withdrawal was paid under another reference"),
  TOO_MANY_CLAIMS("The user has used up the rulebook's claimsPerDay"),
  NOT_FOUND("No order with that number has been booked"),
  ORDER_TAKEN("Another user has that order");

  private final String explanation;

  Refusal(String explanation) {
    this.explanation = explanation;
  }

  public String explanation() {
    return explanation;
  }
}
