package io.rebate.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Step;
import io.rebate.cli.sale.Story;
import io.rebate.core.Json;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.money.Order;
import io.rebate.core.money.Product;
import io.rebate.core.money.Standing;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.Snapshot;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import io.rebate.e2e.model.Verdict;
import io.rebate.servers.Home;
import io.rebate.servers.TestServers;
import io.rebate.store.Database;
import io.rebate.store.Migrations;
import io.rebate.store.audit.Audit;
import io.rebate.store.audit.Finding;
import io.rebate.store.booking.Adoptions;
import io.rebate.store.booking.Bindings;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.Catalogue;
import io.rebate.store.booking.OrderTable;
import io.rebate.store.booking.Rulebooks;
import io.rebate.store.desk.Users;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a sale reaches the reader and the books, it ends as the model says. */
class BookingPropertyTest {
  private static Database database;
  private static Books books;

  @BeforeAll
  static void openBooks() throws IOException {
    database = new Database(TestServers.mysqlUrl(), 8, Database.BOOKING_TIMEOUT);
    Migrations.apply(database, Rulebook.read(Files.readAllBytes(Home.conf("rulebook.json"))));
    books = new Books(database.jdbi());
  }

  @AfterAll
  static void closeBooks() {
    database.close();
  }

  @ParameterizedTest(name = "seed {0}, {1} at a time")
  @CsvSource({"1, 1", "2, 1", "3, 4", "4, 4", "5, 8"})
  void anyOrderOfEventsEndsAsTheModelSays(int seed, int threads) throws Exception {
    // The short holds are over by now, so no settlement job is needed.
    Sale sale = Sale.generate(seed, 600, Instant.now().minus(Duration.ofHours(1)));
    prepare(sale.setup());

    play(sale.steps(seed), threads);
    assertAsModel(sale, "seed " + seed);

    long entries = cleanAudit().entries();
    play(sale.steps(-seed), threads);
    assertAsModel(sale, "seed " + seed + ", played again");
    assertThat(cleanAudit().entries())
        .as("entries after seed %d was played again", seed)
        .isEqualTo(entries);
  }

  private static void prepare(Setup setup) {
    for (Setup.Rulebook version : setup.rulebooks()) {
      Rulebook rulebook =
          Rulebook.read(
              Json.bytes(
                  Map.of("rules", version.rules(), "channelGroups", version.channelGroups())));
      books.transact(tx -> Rulebooks.publish(tx, rulebook, version.effectiveFrom(), null));
    }
    setup
        .levels()
        .forEach(
            (user, level) ->
                books.transact(
                    tx -> Users.update(tx, user, old -> new Users.Profile(level, false))));
    for (Setup.Product p : setup.catalogue()) {
      Product product =
          new Product(
              new Item(p.id(), p.title(), p.shopId(), p.categoryId()),
              p.priceFen(),
              p.commissionBps(),
              0);
      books.transact(tx -> Catalogue.put(tx, p.source().network(), List.of(product)));
    }
    setup.bindings().stream().filter(binding -> !binding.late()).forEach(BookingPropertyTest::bind);
  }

  private static void play(List<Step> steps, int threads) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Future<Step>> running =
          steps.stream().map(step -> pool.submit(() -> play(step))).toList();
      for (Future<Step> done : running) {
        done.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private static Step play(Step step) throws PayloadException {
    if (step instanceof Step.LateBinding late) {
      bind(late.binding());
    } else if (step instanceof Step.Delivery delivery) {
      List<Row> rows =
          Networks.DEFAULT
              .find(delivery.source().network())
              .orElseThrow()
              .read(delivery.body().getBytes(UTF_8), Instant.now())
              .rows();
      books.book(rows.stream().map(row -> ((Row.Accepted) row).facts()).toList());
    }
    return step;
  }

  private static void bind(Setup.Binding binding) {
    Bindings.Outcome outcome =
        books
            .transact(
                tx ->
                    Bindings.bind(
                        tx,
                        binding.source().network(),
                        binding.tag(),
                        binding.userId(),
                        binding.from()))
            .result();
    assertThat(new Adoptions(books).advance(((Bindings.Bound) outcome).adoption()).result())
        .isTrue();
  }

  private static void assertAsModel(Sale sale, String what) {
    Model model = new Model(sale.setup());
    Instant now = Instant.now();
    List<OrderKey> keys = sale.stories().stream().map(BookingPropertyTest::key).toList();
    Map<OrderKey, Order> orders = database.jdbi().withHandle(sql -> OrderTable.find(sql, keys));
    for (Story story : sale.stories()) {
      assertThat(verdict(orders.get(key(story))))
          .as("%s: %s", what, story)
          .isEqualTo(model.verdict(story, now));
    }
    model
        .balances(sale.stories(), now)
        .forEach(
            (user, balance) ->
                assertThat(balance(user)).as("%s: user %d", what, user).isEqualTo(balance));
  }

  private static OrderKey key(Story story) {
    return new OrderKey(story.source().network(), story.orderId());
  }

  private static Verdict verdict(Order order) {
    Snapshot snapshot = order.facts().snapshot();
    Standing booked = order.booked();
    return new Verdict(
        order.owner() == null ? null : order.owner().userId(),
        booked.settled() ? "settled" : snapshot.status().name().toLowerCase(Locale.ROOT),
        booked.disputed(),
        snapshot.paidFen(),
        booked.rebateFen(),
        booked.releaseAt());
  }

  private static Balance balance(long user) {
    return database
        .jdbi()
        .withHandle(
            sql ->
                sql.select(
                        "SELECT pending_fen, available_fen FROM accounts WHERE user_id = ?", user)
                    .map((row, context) -> new Balance(row.getLong(1), row.getLong(2)))
                    .findOne()
                    .orElse(Balance.ZERO));
  }

  private static Audit.Summary cleanAudit() {
    List<Finding> findings = new ArrayList<>();
    Audit.Summary summary = Audit.run(database.jdbi(), findings::add);
    assertThat(findings).isEmpty();
    return summary;
  }
}
