package io.rebate.store.booking;

import io.rebate.core.money.Entry;
import io.rebate.core.order.OrderKey;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Table;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Entries to and from their rows. */
public final class LedgerTable {
  /** An entry as the ledger holds it. */
  public record Line(Entry entry, long availableAfterFen, Instant bookedAt) {}

  private static final Table<Line> LEDGER =
      new Table<Line>("ledger")
          .column("user_id", line -> line.entry().userId())
          .column("kind", line -> line.entry().kind())
          .column("from_account", line -> line.entry().from())
          .column("to_account", line -> line.entry().to())
          .column("amount_fen", line -> line.entry().amountFen())
          .column("available_after_fen", Line::availableAfterFen)
          .column("network", order(OrderKey::network))
          .column("order_id", order(OrderKey::orderId))
          .column("withdrawal_id", line -> line.entry().withdrawalId())
          .column("reason", line -> line.entry().reason())
          .column("booked_at", Line::bookedAt);

  private LedgerTable() {}

  /** Reads a row of {@code SELECT * FROM ledger}. */
  public static Line read(Row row) throws SQLException {
    return new Line(
        new Entry(
            row.number("user_id"),
            row.constant("kind", Entry.Kind.class),
            row.constant("from_account", Entry.Account.class),
            row.constant("to_account", Entry.Account.class),
            row.number("amount_fen"),
            row.textOrNull("order_id") == null ? null : OrderTable.key(row),
            row.numberOrNull("withdrawal_id"),
            row.textOrNull("reason")),
        row.number("available_after_fen"),
        row.time("booked_at"));
  }

  static void append(Handle sql, List<Line> lines) {
    LEDGER.omitting(null, lines).insert(sql, lines);
  }

  private static Table.Getter<Line> order(Table.Getter<OrderKey> part) {
    return line -> line.entry().order() == null ? null : part.get(line.entry().order());
  }
}
