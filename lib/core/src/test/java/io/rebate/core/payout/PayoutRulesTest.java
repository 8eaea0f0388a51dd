package io.rebate.core.payout;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.payout.RiskRules.Situation;
import io.rebate.core.payout.Withdrawal.Status;
import io.rebate.core.rulebook.Risk;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PayoutRulesTest {
  private static final Payee PAYEE = new Payee("alipay", "13800001234", "欧阳测试");

  @ParameterizedTest
  @CsvSource({
    "REQUESTED, APPROVE REJECT",
    "APPROVED,  APPROVE REJECT PAY",
    "PAYING,    PAID FAILED",
    "PAID,      PAID RETURNED",
    "REJECTED,  REJECT",
    "FAILED,    FAILED",
    "RETURNED,  RETURNED"
  })
  void eachStatusAllowsTheseStepsAndRepeats(Status status, String allowed) {
    Withdrawal withdrawal =
        Withdrawal.requested(new Withdrawal.Request(1, "k", 100, PAYEE), Instant.EPOCH, 1)
            .moved(status, "ref", null, Instant.EPOCH);

    assertThat(Stream.of(Step.values()).filter(step -> step.refusal(withdrawal, "ref").isEmpty()))
        .map(Step::name)
        .containsExactly(allowed.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource({
    "false, false,  100, 100,   0,",
    "false, false, 1000, 400, 100,",
    "true,  false, 1000, 100,   0, WITHDRAWALS_PAUSED",
    "false, true,  1000, 100,   0, USER_BLOCKED",
    "false, false,   -1, 100,   0, IN_DEBT",
    "false, false, 1000,  99,   0, BELOW_MINIMUM",
    "false, false,  100, 101,   0, INSUFFICIENT_FUNDS",
    "false, false, 1000, 401, 100, DAILY_LIMIT_EXCEEDED"
  })
  void eachRuleHoldsAtItsEdge(
      boolean paused, boolean blocked, long available, long amount, long today, Refusal refusal) {
    var user = new Situation(paused, blocked, available);

    assertThat(RiskRules.request(user, amount, today, new Risk(100L, 500L, null)))
        .isEqualTo(Optional.ofNullable(refusal));
  }

  @Test
  void aMaskShowsAtMostHalfAndSplitsNoCharacter() {
    assertThat(PAYEE.masked()).isEqualTo(new Payee("alipay", "****1234", "欧*"));
    assertThat(new Payee("bank", "123", "𠮷田").masked())
        .isEqualTo(new Payee("bank", "****3", "𠮷*"));
    assertThat(new Payee("bank", "1", "甲").masked()).isEqualTo(new Payee("bank", "****", "*"));
    assertThat(PAYEE.toString()).doesNotContain("1234", "欧");
  }
}
