package io.rebate.store.imports;

import static io.rebate.core.order.Refund.Status.OPEN;
import static io.rebate.core.order.Refund.Status.SUCCEEDED;
import static io.rebate.store.Events.day;
import static io.rebate.store.Events.key;
import static io.rebate.store.Events.order;
import static io.rebate.store.Events.refund;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.rebate.core.format.Networks;
import io.rebate.core.imports.LineReader;
import io.rebate.core.money.Balance;
import io.rebate.core.money.Effect;
import io.rebate.core.money.Entry;
import io.rebate.core.money.Waiting;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.store.TestBooks;
import io.rebate.store.audit.Finding;
import io.rebate.store.booking.Transaction;
import io.rebate.store.correction.Adjustments;
import io.rebate.store.correction.Operator;
import io.rebate.store.correction.Selection;
import io.rebate.store.desk.Users;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ImportTest implements Import.Listener {
  private static final Instant CUTOVER = day(90);
  private static final String TERMS = "'terms':{'shareBps':5000,'hold':'P7D'}";

  private final List<String> heard = new ArrayList<>();
  @AutoClose private final TestBooks books = new TestBooks();
  private final Operator operator = new Operator(books);

  @AfterEach
  void theAuditIsClean() {
    assertThat(books.mismatches()).isEmpty();
  }

  @Test
  void withdrawalsWaitUntilAnImportHasRunToItsEnd() {
    Import.begin(books.jdbi, CUTOVER, false, this).close();
    assertThat(books.books.transact(Transaction::withdrawalsPaused).result()).isTrue();

    try (Import again = Import.begin(books.jdbi, CUTOVER, false, this)) {
      again.finish();
    }

    assertThat(books.books.transact(Transaction::withdrawalsPaused).result()).isFalse();
  }

  @Test
  void afterAnImportAReplayOfNinetyDaysPaysNobodyTwice() {
    List<String> lines = new ArrayList<>();
    List<Facts> history = new ArrayList<>();
    for (int day = 0; day < 90; day++) {
      for (String id : List.of("paid" + day, "refunded" + day, "left out" + day)) {
        history.add(order(id).tagged("t").createdAt(day(day)).facts());
        history.add(order(id).tagged("t").createdAt(day(day)).confirmedAt(day(day + 5)).facts());
      }
      history.add(refund("refunded" + day, "R", OPEN, 400, day + 6));
      history.add(refund("refunded" + day, "R", SUCCEEDED, 400, day + 7));
      lines.add(confirmed("paid" + day, day, "'creditedFen':500"));
      lines.add(
          confirmed(
              "refunded" + day,
              day,
              "'creditedFen':300,'refunds':[{'refundId':'R','status':'succeeded','commissionFen':400,'modifiedAt':'%s'}]"
                  .formatted(day(day + 7))));
    }
    lines.add("{'type':'balance','userId':'1','availableFen':2000,'withdrawnFen':70000}");
    lines.add("{'type':'binding','network':'native','tag':'t','userId':'1'}");

    assertThat(run(false, lines))
        .contains(
            "180 orders", "72,000 fen already credited, 0 fen more to pay, 0 fen to take back");
    Collections.shuffle(history, new Random(4));
    Lists.partition(history, 50).forEach(books.books::book);

    assertThat(books.balance(1)).isEqualTo(new Balance(0, 2000, 0, 70_000));
    assertThat(books.count("ledger")).isEqualTo(2);
    assertThat(books.order("left out7").booked().waitingFor()).isEqualTo(Waiting.CUTOVER);

    books.book(refund("paid3", "late", SUCCEEDED, 100, 95));
    books.book(order("new").tagged("t").createdAt(CUTOVER));
    assertThat(operator.release(Operator.span(day(88), null)).effect())
        .isEqualTo(new Effect(2, 1200, -1200, 1200, 0));
    assertThat(books.balance(1)).isEqualTo(new Balance(600, 2000 - 50 + 1200, 0, 70_000));
  }

  @Test
  void anOldOrderEarnsNothingHoweverItIsOwned() {
    books.book(
        order("claimed").confirmed(),
        order("reassigned").confirmed(),
        order("tagged").tagged("t").confirmed());
    run(false, List.of("{'type':'binding','network':'native','tag':'t','userId':'1'}"));

    books.book(order("named").of(1).confirmed());
    books.bind(Attribution.claimTag("claimed"), 1, null);
    books.finishAdoptions();
    operator.reassign(Selection.of(key("reassigned")), 1);

    assertThat(books.count("orders WHERE user_id = 1 AND waiting_for = 'cutover'")).isEqualTo(4);
    assertThat(books.balance(1)).isEqualTo(Balance.ZERO);
  }

  @Test
  void aDryRunForetellsTheImportAndARepeatChangesNothing() {
    books.bind("taken", 9, null);
    List<String> lines =
        new ArrayList<>(
            List.of(
                "{'type':'user','userId':'1','level':'vip'}",
                "{'type':'binding','network':'native','tag':'t','userId':'1'}",
                "{'type':'binding','network':'native','tag':'taken','userId':'1'}",
                "{'type':'balance','userId':'1','availableFen':-40}",
                "{'type':'withdrawal','id':'W1','userId':'1','amountFen':700,'status':'approved','payee':{'method':'alipay','account':'a','name':'n'}}",
                confirmed("owed", 0, "'creditedFen':0"),
                confirmed("overpaid", 0, "'creditedFen':520")));
    lines.addAll(Collections.nCopies(2000, "{'type':'user','level':'vip','userId':1}"));
    lines.add("{'type':'balance','userId':'1','availableFen':41}");

    String foretold = run(true, lines);
    assertThat(heard)
        .containsExactly(
            "3 user 9 has or had the tag here",
            "6 differs by 500",
            "7 differs by -20",
            "2008 balance 1 is already imported, with other values");
    for (String table :
        List.of(
            "orders",
            "users",
            "ledger",
            "imported",
            "outbox",
            "actions",
            "controls WHERE cutover")) {
      assertThat(books.count(table)).as(table).isZero();
    }

    assertThat(run(false, lines)).isEqualTo(foretold);
    assertThat(books.balance(1)).isEqualTo(new Balance(0, -40 + 500 - 20, 700, 0));
    assertThat(books.count("withdrawals WHERE status = 'approved'")).isEqualTo(1);

    operator.reassign(Selection.ofTag("native", "t", null), 2);
    operator.reassign(Selection.of(key("overpaid")), 2);
    books.books.transact(tx -> Users.update(tx, 1, old -> new Users.Profile(null, false)));
    long writes = books.count("outbox") + books.count("actions");
    assertThat(run(false, lines)).contains("0 orders; 2,006 already imported, 2 refused");
    assertThat(books.count("outbox") + books.count("actions")).isEqualTo(writes);
    assertThat(books.count("users WHERE level IS NULL")).isEqualTo(1);
    assertThat(books.balance(2).availableFen()).isEqualTo(500);
  }

  @Test
  void refusesWhileAnOldOrderHasEarnedHereAndTakesBackWhatWasPaidTwice() {
    books.book(order("A").of(2).confirmed());
    List<String> lines =
        List.of(
            confirmed("A", 0, "'creditedFen':500"),
            "{'type':'balance','userId':'1','availableFen':500}");

    for (boolean dryRun : List.of(true, false)) {
      assertThatThrownBy(() -> run(dryRun, lines))
          .hasMessageContainingAll("native:A", "already earned");
    }
    assertThat(books.count("controls WHERE cutover") + books.count("imported")).isZero();

    operator.release(Selection.of(key("A")));
    run(false, lines);
    assertThat(books.balance(1).availableFen()).isEqualTo(500);
    assertThat(books.balance(2)).isEqualTo(Balance.ZERO);
    assertThatThrownBy(() -> Cutover.store(books.books, day(89)))
        .hasMessageContaining("is already " + CUTOVER);
    assertThatThrownBy(() -> Cutover.store(books.books, day(36_500))).hasMessageContaining("ahead");
  }

  @Test
  void ofTwoLinesForOneOrderTheFirstWinsThoughBatchesOverlap() {
    List<String> lines = new ArrayList<>();
    IntStream.range(0, 4000).forEach(i -> lines.add(confirmed("N" + i, 0, "'creditedFen':500")));
    lines.add(confirmed("N3999", 0, "'creditedFen':0"));

    assertThat(run(false, lines)).contains("4,000 orders; 0 already imported, 1 refused");
    assertThat(heard).containsExactly("4001 order N3999 is already imported, with other values");
    assertThat(books.count("ledger")).isZero();
  }

  @Test
  void duringAPauseWhatWasCreditedStaysAndWhatIsOwedWaits() {
    operator.pause(true);
    run(
        false,
        List.of(
            confirmed("credited", 0, "'creditedFen':500"),
            confirmed("owed", 0, "'creditedFen':0")));
    assertThat(books.balance(1)).isEqualTo(new Balance(500, 0, 0, 0));

    operator.pause(false);
    operator.sweep();
    assertThat(books.ledger(1)).containsExactly("REBATE 500 500");
  }

  @Test
  void theAuditSeesAWrongCreditAndAnOldOrderThatEarns() {
    run(false, List.of(confirmed("A", 0, "'creditedFen':500")));

    books.execute("UPDATE imported SET credited_fen = 499");
    assertThat(books.mismatches())
        .map(Finding::subject)
        .containsExactly("order native:A", "user 1");
    books.execute("UPDATE imported SET credited_fen = 500");
    books.execute("UPDATE orders SET admitted = FALSE");
    assertThat(books.mismatches()).map(Finding::subject).containsExactly("order native:A");
    books.execute("UPDATE orders SET admitted = TRUE");
  }

  @Test
  void theAuditSeesAnOpeningOrAnAdjustmentThatIsEnteredTwice() {
    run(false, List.of("{'type':'balance','userId':'1','availableFen':70}"));
    books.books.transact(tx -> Adjustments.make(tx, new Adjustments.Request(1, "k", 70, "why")));

    for (Entry.Kind kind : List.of(Entry.Kind.OPENING, Entry.Kind.ADJUSTMENT)) {
      for (long fen : List.of(70L, -70L)) {
        books.books.transact(tx -> {
          tx.post(Entry.withPlatform(1, kind, fen));
          return fen;
        });
        assertThat(books.mismatches()).hasSize(fen > 0 ? 1 : 0);
      }
    }
  }

  @Override
  public void refused(Import.Place place, String reason) {
    heard.add(place.line() + " " + reason);
  }

  @Override
  public void differs(Import.Place place, long fen) {
    heard.add(place.line() + " differs by " + fen);
  }

  /** User 1's order with 1,000 fen of commission, which the old system shared by half. */
  private static String confirmed(String id, int day, String more) {
    return ("{'type':'order','network':'native','orderId':'%s','userId':'1','status':'confirmed','paidFen':20000,"
            + "'commissionFen':1000,'createdAt':'%s','modifiedAt':'%s',%s,%s}")
        .formatted(id, day(day), day(day + 5), TERMS, more);
  }

  private String run(boolean dryRun, List<String> lines) {
    var reader = new LineReader(Networks.DEFAULT);
    try (Import run = Import.begin(books.jdbi, CUTOVER, dryRun, this)) {
      for (int i = 0; i < lines.size(); i++) {
        byte[] json = lines.get(i).replace('\'', '"').getBytes(UTF_8);
        run.add(reader.read(json, Instant.now()), new Import.Place("old.jsonl", i + 1));
      }
      run.finish();
      return run.tally().toString();
    }
  }
}
