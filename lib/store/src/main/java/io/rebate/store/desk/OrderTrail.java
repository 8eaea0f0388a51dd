package io.rebate.store.desk;

import io.rebate.core.money.Order;
import io.rebate.core.order.OrderKey;
import io.rebate.store.booking.LedgerTable;
import io.rebate.store.booking.OrderTable;
import io.rebate.store.sql.Row;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/** An order with its newest ledger entries, newest first, all from one snapshot. */
public record OrderTrail(Order order, List<Posting> postings) {
  private static final String ENTRIES =
      "SELECT * FROM ledger WHERE order_id = ? AND network = ? ORDER BY id DESC LIMIT 1000";

  /** A line of the ledger, with its id. */
  public record Posting(long id, LedgerTable.Line line) {}

  /** Empty also for an order of which only refunds are known. */
  public static Optional<OrderTrail> find(Jdbi jdbi, OrderKey key) {
    return jdbi.inTransaction(
        TransactionIsolationLevel.REPEATABLE_READ,
        sql ->
            Optional.ofNullable(OrderTable.find(sql, List.of(key)).get(key))
                .filter(order -> order.facts().snapshot() != null)
                .map(order -> new OrderTrail(order, postings(sql, key))));
  }

  private static List<Posting> postings(Handle sql, OrderKey key) {
    return sql.select(ENTRIES, key.orderId(), key.network())
        .map(Row.as(row -> new Posting(row.number("id"), LedgerTable.read(row))))
        .list();
  }
}
