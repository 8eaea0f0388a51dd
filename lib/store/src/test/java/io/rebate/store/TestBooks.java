package io.rebate.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.core.money.Balance;
import io.rebate.core.money.Order;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.servers.TestServers;
import io.rebate.store.audit.Audit;
import io.rebate.store.audit.Finding;
import io.rebate.store.booking.AccountRow;
import io.rebate.store.booking.Adoptions;
import io.rebate.store.booking.Bindings;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.LedgerTable;
import io.rebate.store.booking.OrderTable;
import io.rebate.store.booking.Rulebooks;
import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Jdbi;

/** Empty books in a schema of their own. The starter rulebook gives 60% after 15 days. */
public final class TestBooks implements AutoCloseable {
  public final Database database =
      new Database(TestServers.mysqlUrl(), 10, Database.BOOKING_TIMEOUT);
  public final Jdbi jdbi = database.jdbi();
  public final Books books = new Books(jdbi);

  public TestBooks() {
    Migrations.apply(database, rulebook("{'rules':[{'id':'all','shareBps':6000,'hold':'P15D'}]}"));
  }

  public static Rulebook rulebook(String json) {
    return Rulebook.read(json.replace('\'', '"').getBytes(UTF_8));
  }

  public Books.Committed<Integer> book(Events... events) {
    return books.book(List.of(events).stream().map(Events::facts).toList());
  }

  public Books.Committed<Integer> book(Facts... events) {
    return books.book(List.of(events));
  }

  public Rulebooks.Outcome publish(String json, Instant effectiveFrom) {
    return books.transact(t -> Rulebooks.publish(t, rulebook(json), effectiveFrom, null)).result();
  }

  public Bindings.Outcome bind(String tag, long userId, Instant from) {
    return books.transact(t -> Bindings.bind(t, Events.NETWORK, tag, userId, from)).result();
  }

  public void finishAdoptions() {
    Adoptions adoptions = new Adoptions(books);
    for (List<Long> ids = adoptions.unfinished(100);
        !ids.isEmpty();
        ids = adoptions.unfinished(100)) {
      ids.forEach(adoptions::advance);
    }
  }

  public void execute(String statement, Object... arguments) {
    jdbi.useHandle(sql -> sql.execute(statement, arguments));
  }

  public long count(String tableAndCondition) {
    return jdbi.withHandle(
        sql -> sql.select("SELECT COUNT(*) FROM " + tableAndCondition).mapTo(long.class).one());
  }

  public Order order(String id) {
    OrderKey key = Events.key(id);
    return jdbi.withHandle(sql -> OrderTable.find(sql, List.of(key)).get(key));
  }

  public Balance balance(long userId) {
    return jdbi.withHandle(sql ->
        sql.select("SELECT * FROM accounts WHERE user_id = ?", userId)
            .map(Row.as(AccountRow::balance))
            .findOne()
            .orElse(Balance.ZERO));
  }

  /** Each entry as its kind, its amount and the available balance after it. */
  public List<String> ledger(long userId) {
    return jdbi.withHandle(sql ->
        sql.select("SELECT * FROM ledger WHERE user_id = ? ORDER BY id", userId)
            .map(Row.as(LedgerTable::read))
            .map(l -> l.entry().kind() + " " + l.entry().amountFen() + " " + l.availableAfterFen())
            .list());
  }

  public List<Finding> audit() {
    List<Finding> findings = new ArrayList<>();
    Audit.run(jdbi, findings::add);
    return findings;
  }

  public List<Finding> mismatches() {
    return audit().stream().filter(finding -> finding.kind() == Finding.Kind.MISMATCH).toList();
  }

  @Override
  public void close() {
    database.close();
  }
}
