package io.rebate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Step;
import io.rebate.cli.sale.Story;
import io.rebate.core.format.Networks;
import io.rebate.core.imports.LineReader;
import io.rebate.core.money.Effect;
import io.rebate.core.order.Facts;
import io.rebate.e2e.model.History;
import io.rebate.store.booking.Controls;
import io.rebate.store.booking.DueOrders;
import io.rebate.store.booking.Rulebooks;
import io.rebate.store.correction.Adjustments;
import io.rebate.store.correction.Correction;
import io.rebate.store.correction.Correction.Kind;
import io.rebate.store.correction.Corrections;
import io.rebate.store.correction.Selection;
import io.rebate.store.imports.Import;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A sale is taken over from another system on its third day. From then on, each day's events come
 * with a replay of all earlier ones, and an operator makes corrections between the days.
 */
class CorrectionsPropertyTest implements Import.Listener {
  private static final Duration DAY = Duration.ofDays(1);

  @AutoClose private final SaleBooks books = new SaleBooks();
  private final Instant end =
      Instant.now().minus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
  private final Instant start = end.minus(DAY.multipliedBy(10));
  private final Instant cutover = start.plus(DAY.multipliedBy(3));
  private final Multiset<Kind> touched = EnumMultiset.create(Kind.class);
  private Random random;
  private Setup setup;
  private History history;

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {11, 12})
  void anyMixOfEventsAndCorrectionsEndsAsTheModelSays(int seed) throws Exception {
    random = new Random(seed);
    Sale sale = Sale.generate(seed, 240, end);
    setup = sale.setup();
    history = new History(setup, cutover);
    books.prepare(new Setup(List.of(), Map.of(), List.of(), setup.catalogue(), setup.rulebooks()));
    moveIn(OldSystem.export(until(sale, cutover), history, random));

    for (int day : List.of(4, 6, 8, 10, 11)) {
      String what = "seed " + seed + ", day " + day;
      Sale soFar = until(sale, start.plus(DAY.multipliedBy(day)));
      List<Story> known = soFar.stories().stream().filter(s -> !s.reports().isEmpty()).toList();
      boolean paused = day == 6 || day == 10;
      books.books.transact(tx -> Controls.pause(tx, paused));
      long released = releasedFen();

      books.play(
          soFar.steps(random.nextLong()).stream().filter(Step.Delivery.class::isInstance).toList(),
          3);
      known.forEach(history::hear);
      for (int i = 0; i < 12; i++) {
        operate(i % 6, known);
      }

      if (paused) {
        assertThat(releasedFen()).as("%s: released during a pause", what).isEqualTo(released);
        books.cleanAudit();
        books.books.transact(tx -> Controls.pause(tx, false));
        List<DueOrders.Due> due =
            books.database.jdbi().withHandle(sql -> DueOrders.page(sql, null, 1000));
        assertThat(due).as(what).isNotEmpty();
        books.books.book(due.stream().map(order -> Facts.none(order.key())).toList());
      }
      Instant now = Instant.now();
      books.assertAs(known, story -> history.verdict(story, now), history.balances(now), what);
      books.cleanAudit();
    }
    assertThat(touched.elementSet()).containsExactly(Kind.values());
  }

  @Override
  public void refused(Import.Place place, String reason) {
    throw new AssertionError(place + ": " + reason);
  }

  @Override
  public void differs(Import.Place place, long fen) {}

  private void moveIn(List<byte[]> lines) {
    var reader = new LineReader(Networks.DEFAULT);
    try (Import run = Import.begin(books.database.jdbi(), cutover, false, this)) {
      lines.forEach(
          line -> run.add(reader.read(line, Instant.now()), new Import.Place("export", 0)));
      run.finish();
    }
  }

  private void operate(int choice, List<Story> known) {
    long user = any(setup.users());
    switch (choice) {
      case 0 -> reprice(any(known).createdAt());
      case 1 -> {
        Story story = any(known);
        correct(Kind.REASSIGN, Selection.of(Booked.key(story)), null, user);
        history.reassign(story, user);
      }
      case 2 -> {
        Setup.Binding binding = any(setup.bindings());
        correct(
            Kind.REASSIGN,
            Selection.ofTag(binding.source().network(), binding.tag(), null),
            null,
            user);
        history.reassign(binding.source(), binding.tag(), user);
      }
      case 3 -> {
        Instant from = start.plusSeconds(random.nextLong(DAY.toSeconds() * 3));
        Instant until = from.plus(Duration.ofHours(4));
        correct(Kind.RELEASE, new Selection(null, null, null, null, null, from, until), null, null);
        history.release(from, until);
      }
      case 4 -> {
        List<Story> disputed =
            known.stream().filter(s -> history.verdict(s, end).disputed()).toList();
        Story story = any(disputed.isEmpty() ? known : disputed);
        correct(Kind.CLEAR_DISPUTE, Selection.of(Booked.key(story)), null, null);
        history.clearDispute(story);
      }
      default -> {
        long fen = random.nextLong(1, 5000) * (random.nextBoolean() ? 1 : -1);
        var request = new Adjustments.Request(user, "key " + random.nextLong(), fen, "a test");
        books.books.transact(tx -> Adjustments.make(tx, request));
        history.give(user, fen);
      }
    }
  }

  /** The new version is in force only from now, so it prices no order of the sale by itself. */
  private void reprice(Instant from) {
    Setup.Rulebook old = any(setup.rulebooks());
    List<Setup.Rule> rules = new ArrayList<>();
    for (Setup.Rule rule : old.rules()) {
      rules.add(
          new Setup.Rule(
              rule.id(),
              rule.match(),
              random.nextInt(10_001),
              rule.capFen(),
              any(old.rules()).hold()));
    }
    var mended = new Setup.Rulebook(Instant.now().minusSeconds(60), rules, old.channelGroups());
    books.prepare(new Setup(List.of(), Map.of(), List.of(), List.of(), List.of(mended)));
    long version = books.database.jdbi().withHandle(Rulebooks::newest).number();
    String ruleId = random.nextBoolean() ? null : any(rules).id();
    Instant until = from.plus(DAY.multipliedBy(2));

    correct(
        Kind.REPRICE, new Selection(null, null, null, null, ruleId, from, until), version, null);
    history.reprice(ruleId, from, until, mended);
  }

  /** Each is tried first, and must then do just what its dry run said. */
  private void correct(Kind kind, Selection orders, Long version, Long user) {
    Effect foretold = run(new Correction.Request(kind, orders, version, user, true, null, "admin"));
    Effect done =
        run(new Correction.Request(kind, orders, version, user, false, "a test", "admin"));
    assertThat(done).isEqualTo(foretold);
    touched.add(kind, (int) done.orders());
  }

  private Effect run(Correction.Request request) {
    Corrections corrections = new Corrections(books.books);
    return books
        .books
        .transact(tx -> corrections.advance(tx, corrections.start(tx, request, null).id()))
        .result()
        .effect();
  }

  private long releasedFen() {
    String query = "SELECT COALESCE(SUM(amount_fen), 0) FROM ledger WHERE kind = 'rebate'";
    return books.database.jdbi().withHandle(sql -> sql.select(query).mapTo(long.class).one());
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Sale until(Sale sale, Instant time) {
    return new Sale(
        sale.setup(),
        sale.stories().stream()
            .map(s ->
                s.withEvents(
                    s.reports().stream().filter(report -> report.at().isBefore(time)).toList(),
                    s.refunds().stream().filter(refund -> refund.at().isBefore(time)).toList()))
            .toList());
  }
}
