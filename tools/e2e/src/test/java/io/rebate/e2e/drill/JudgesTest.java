package io.rebate.e2e.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.e2e.model.Balance;
import io.rebate.store.read.ShownBalance;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Each judge passes a right outcome, and fails one that is a little wrong, or empty. */
class JudgesTest {
  private static final PayoutJudge.Made PAID = new PayoutJudge.Made("a", 7, 60, "paid");
  private static final PayoutJudge.Made OPEN = new PayoutJudge.Made("b", 7, 30, "approved");

  @Test
  void balanceIsWhatWasEarnedLessWhatWasWithdrawn() {
    Map<Long, Balance> earned = Map.of(7L, new Balance(5, 100));
    List<PayoutJudge.Made> made = List.of(PAID, OPEN, new PayoutJudge.Made("c", 7, 9, "failed"));
    assertThat(
            BooksJudge.balances(earned, made, Map.of(7L, new ShownBalance("7", 5, 10, 30, 60, 1)))
                .breaches())
        .isEmpty();
    Check moved =
        BooksJudge.balances(earned, made, Map.of(7L, new ShownBalance("7", 4, 11, 30, 60, 1)));
    assertThat(moved.breaches()).hasSize(1);
    assertThat(moved.summary()).endsWith("2 fen wrong");
  }

  @Test
  void withdrawalsStandAsAnswered() {
    var paid = new PayoutJudge.Slip(7, 60, Set.of("paid"));
    var refused = new PayoutJudge.Slip(7, 30, Set.of(PayoutJudge.NONE));
    assertThat(payouts(Map.of("a", paid, "b", refused), PAID)).isEmpty();
    assertThat(payouts(Map.of("a", paid, "b", refused), PAID, OPEN)).hasSize(1);
    assertThat(payouts(Map.of("a", paid), PAID, PAID)).hasSize(1);
    assertThat(payouts(Map.of("a", paid, "b", paid), PAID))
        .singleElement()
        .asString()
        .contains("lost");
    assertThat(payouts(Map.of("b", refused))).containsExactly("no withdrawal was made");
  }

  @Test
  void clawbackMayGoBelowZeroButAWithdrawalMayNot() {
    JsonNode rebate = entry("platform", "available", 100);
    assertThat(
            overdrafts(
                rebate,
                entry("available", "frozen", 100),
                entry("frozen", "withdrawn", 100),
                entry("available", "platform", 40)))
        .isEmpty();
    assertThat(
            overdrafts(rebate, entry("available", "frozen", 60), entry("available", "frozen", 41)))
        .singleElement()
        .asString()
        .contains("by 1 fen");
  }

  @Test
  void badRowHasALetterForEachAttemptAtMost() {
    assertThat(
            BadRows.judge(Map.of("bad-1", 2, "bad-10", 1), List.of("bad-1", "bad-1", "bad-10"))
                .breaches())
        .isEmpty();
    assertThat(
            BadRows.judge(Map.of("bad-1", 1, "bad-10", 1), List.of("bad-10", "bad-10", "good"))
                .breaches())
        .hasSize(3);
    assertThat(BadRows.judge(Map.of(), List.of()).breaches()).hasSize(1);
  }

  @Test
  void faultsMustBiteAndRecoveriesBeQuick() {
    assertThat(Rounds.bites(List.of(round(true, 1))).breaches()).isEmpty();
    assertThat(Rounds.bites(List.of(round(true, 1), round(false, 1))).breaches()).hasSize(1);
    assertThat(Rounds.bites(List.of()).breaches()).hasSize(1);
    assertThat(Rounds.recoveries(List.of(round(true, 29), round(true, 30)), List.of()).breaches())
        .containsExactly("fault took 30 s");
    assertThat(Rounds.recoveries(List.of(), List.of("stalled")).breaches()).hasSize(1);
  }

  @Test
  void oneBreachFailsTheDrill() {
    var timeline =
        new Timeline(
            new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
    var fine = new Check("fine", "", List.of());
    assertThat(timeline.verdict(1, List.of(fine))).isTrue();
    assertThat(timeline.verdict(1, List.of(fine, new Check("off", "", List.of("a fen")))))
        .isFalse();
  }

  private static Rounds.Round round(boolean bit, int seconds) {
    return new Rounds.Round(
        Map.of("fault", new Fault.Outcome(bit, "", 0)), Duration.ofSeconds(seconds));
  }

  private static List<String> payouts(
      Map<String, PayoutJudge.Slip> slips, PayoutJudge.Made... made) {
    return PayoutJudge.judge(slips, List.of(made), Map.of()).breaches();
  }

  private static List<String> overdrafts(JsonNode... entries) {
    var slips = Map.of("a", new PayoutJudge.Slip(7, 60, Set.of("paid")));
    return PayoutJudge.judge(slips, List.of(PAID), Map.of(7L, List.of(entries))).breaches();
  }

  private static JsonNode entry(String from, String to, long fen) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("from", from)
        .put("to", to)
        .put("amountFen", fen);
  }
}
