package io.rebate.e2e.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.cli.sale.Demo;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Source;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.Story.Outcome;
import io.rebate.cli.sale.Story.Refund;
import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The judge is judged by figures worked out from the rules. */
class ModelTest {
  private static final Instant DAY_1 = Instant.parse("2026-11-11T00:00:00Z");
  private static final Instant DAY_8 = DAY_1.plus(Duration.ofDays(7));
  private static final Setup.Product CUP =
      new Setup.Product(Source.TAOBAO, "1", "杯", "7", "8", 100, 500);
  private static final Setup SETUP =
      new Setup(
          List.of(5L),
          Map.of(),
          List.of(new Setup.Binding(Source.TAOBAO, "special:9", 5, null, false)),
          List.of(CUP),
          List.of(
              new Setup.Rulebook(
                  Instant.EPOCH,
                  List.of(new Setup.Rule("all", Map.of(), 6_000, null, Duration.ofDays(7))),
                  Map.of())));
  private static final Model MODEL = new Model(SETUP);

  @Test
  void rebateIsTheShareRoundedDownAndAvailableAfterTheHold() {
    Story story = story(false);
    assertThat(MODEL.balances(List.of(story), DAY_8.minusMillis(1)))
        .containsExactly(Map.entry(5L, new Balance(388, 0)));
    assertThat(MODEL.balances(List.of(story), DAY_8))
        .containsExactly(Map.entry(5L, new Balance(0, 388)));
  }

  @Test
  void endedRefundClearsTaobaosFlagAndTakesBackItsPart() {
    Refund open = new Refund(DAY_1, "r", Outcome.OPEN, 200);
    Refund done = new Refund(DAY_1, "r", Outcome.SUCCEEDED, 200);
    assertThat(MODEL.verdict(story(true), DAY_8).balance()).isEqualTo(new Balance(388, 0));
    assertThat(MODEL.verdict(story(false, open), DAY_8).balance()).isEqualTo(new Balance(388, 0));
    assertThat(MODEL.verdict(story(true, done, open), DAY_8).balance())
        .isEqualTo(new Balance(0, 268));
  }

  @Test
  void tagThatIsPassedOnLeavesEarlierOrdersWhereTheyWere() {
    Model before = new Model(SETUP);
    before.passOn(Source.TAOBAO, "special:9", DAY_1, 6);
    Model after = new Model(SETUP);
    after.passOn(Source.TAOBAO, "special:9", DAY_1.plusMillis(1), 6);
    assertThat(before.verdict(story(false), DAY_8).userId()).isEqualTo(6);
    assertThat(after.verdict(story(false), DAY_8).userId()).isEqualTo(5);
  }

  @Test
  void claimTakesEachLineOfItsPurchaseThatHasNoOwner() {
    Model model = new Model(SETUP);
    Story owned = story(false).withBuyerNumber("P");
    Story lost =
        new Story(
            Source.TAOBAO, "B", DAY_1, CUP, true, "3", null, null, owned.reports(), List.of());
    model.claim(Source.TAOBAO, "P", 6);
    assertThat(model.verdict(owned, DAY_8).userId()).isEqualTo(5);
    assertThat(model.verdict(lost, DAY_8).userId()).isNull();
    assertThat(model.verdict(lost.withBuyerNumber("P"), DAY_8).userId()).isEqualTo(6);
  }

  @Test
  void demoUserHasPendingAndAvailableMoneyAtOnce() {
    Sale sale = Demo.sale(DAY_1);
    Balance balance = new Model(sale.setup()).balances(sale.stories(), DAY_1).get(Demo.USER_ID);
    assertThat(balance.pendingFen()).isPositive();
    assertThat(balance.availableFen()).isPositive();
  }

  @Test
  void saleEndsInEveryState() {
    Sale sale = Sale.generate(1, 500, DAY_1);
    Model model = new Model(sale.setup());
    List<Verdict> verdicts =
        sale.stories().stream().map(story -> model.verdict(story, DAY_1)).toList();
    assertThat(verdicts)
        .anyMatch(Verdict::disputed)
        .anyMatch(verdict -> verdict.userId() == null)
        .extracting(Verdict::status)
        .containsOnly("unpaid", "paid", "received", "confirmed", "settled", "invalid");
  }

  /** Two reports from one second, of which the lower commission stands. */
  private static Story story(boolean flagged, Refund... refunds) {
    List<Report> reports =
        List.of(
            new Report(DAY_1, Stage.CONFIRMED, flagged, 12_900, 648L, DAY_1),
            new Report(DAY_1, Stage.CONFIRMED, flagged, 12_900, 700L, DAY_1));
    return new Story(
        Source.TAOBAO, "A", DAY_1, CUP, true, "3", 9L, null, reports, List.of(refunds));
  }
}
