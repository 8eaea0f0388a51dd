package io.rebate.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Step;
import io.rebate.cli.sale.Story;
import io.rebate.core.Json;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.money.Order;
import io.rebate.core.money.Product;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Verdict;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Books in a schema of their own, which take a sale without Kafka or Flink in between. */
final class SaleBooks implements AutoCloseable {
  final Database database = new Database(TestServers.mysqlUrl(), 8, Database.BOOKING_TIMEOUT);
  final Books books = new Books(database.jdbi());

  SaleBooks() {
    Migrations.apply(
        database,
        Rulebook.read(
            "{\"rules\":[{\"id\":\"none\",\"shareBps\":0,\"hold\":\"P1D\"}]}".getBytes(UTF_8)));
  }

  void prepare(Setup setup) {
    for (Setup.Rulebook version : setup.rulebooks()) {
      Rulebook rulebook =
          Rulebook.read(
              Json.bytes(
                  Map.of("rules", version.rules(), "channelGroups", version.channelGroups())));
      books.transact(tx -> Rulebooks.publish(tx, rulebook, version.effectiveFrom(), null));
    }
    setup
        .levels()
        .forEach((user, level) ->
            books.transact(tx -> Users.update(tx, user, old -> new Users.Profile(level, false))));
    for (Setup.Product p : setup.catalogue()) {
      Product product =
          new Product(
              new Item(p.id(), p.title(), p.shopId(), p.categoryId()),
              p.priceFen(),
              p.commissionBps(),
              0);
      books.transact(tx -> Catalogue.put(tx, p.source().network(), List.of(product)));
    }
    setup.bindings().stream().filter(binding -> !binding.late()).forEach(this::bind);
  }

  void play(List<Step> steps, int threads) throws Exception {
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

  private Step play(Step step) throws PayloadException {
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

  private void bind(Setup.Binding binding) {
    Bindings.Outcome outcome =
        books
            .transact(tx ->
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

  void assertAs(
      List<Story> stories,
      Function<Story, Verdict> verdicts,
      Map<Long, Balance> balances,
      String what) {
    List<OrderKey> keys = stories.stream().map(Booked::key).toList();
    Map<OrderKey, Order> orders = database.jdbi().withHandle(sql -> OrderTable.find(sql, keys));
    for (Story story : stories) {
      assertThat(Booked.verdict(orders.get(Booked.key(story))))
          .as("%s: %s", what, story)
          .isEqualTo(verdicts.apply(story));
    }
    balances.forEach((user, balance) ->
        assertThat(balance(user)).as("%s: user %d", what, user).isEqualTo(balance));
  }

  @Override
  public void close() {
    database.close();
  }

  Balance balance(long user) {
    return database
        .jdbi()
        .withHandle(sql ->
            sql.select("SELECT pending_fen, available_fen FROM accounts WHERE user_id = ?", user)
                .map((row, context) -> new Balance(row.getLong(1), row.getLong(2)))
                .findOne()
                .orElse(Balance.ZERO));
  }

  Audit.Summary cleanAudit() {
    List<Finding> findings = new ArrayList<>();
    Audit.Summary summary = Audit.run(database.jdbi(), findings::add);
    assertThat(findings).isEmpty();
    return summary;
  }
}
