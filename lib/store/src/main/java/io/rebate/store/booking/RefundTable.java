package io.rebate.store.booking;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rebate.core.money.Change;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.Refund;
import io.rebate.store.sql.Lookup;
import io.rebate.store.sql.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Refunds to and from their rows. The lock on their order's row guards them. */
final class RefundTable {
  private record Line(OrderKey order, Refund refund) {}

  private static final Table<Line> REFUNDS =
      new Table<Line>("refunds")
          .key("network", line -> line.order().network())
          .key("order_id", line -> line.order().orderId())
          .key("refund_id", line -> line.refund().id())
          .column("status", line -> line.refund().status())
          .column("commission_fen", line -> line.refund().commissionFen())
          .column("modified_at", line -> line.refund().modifiedAt());

  private RefundTable() {}

  static List<Facts> find(Handle sql, List<OrderKey> orders) {
    ListMultimap<OrderKey, Refund> refunds = ArrayListMultimap.create();
    Lookup.eachByNetwork(
        sql,
        "SELECT * FROM refunds WHERE network = ? AND order_id IN (%s)",
        OrderTable.byNetwork(orders),
        row ->
            refunds.put(
                OrderTable.key(row),
                new Refund(
                    row.text("refund_id"),
                    row.constant("status", Refund.Status.class),
                    row.number("commission_fen"),
                    row.time("modified_at"))));
    return refunds.keySet().stream()
        .map(key -> new Facts(key, null, Attribution.NONE, sortedById(refunds.get(key))))
        .toList();
  }

  static void write(Handle sql, List<Change> changes) {
    List<Line> lines = new ArrayList<>();
    for (Change change : changes) {
      Set<Refund> stored = Set.copyOf(change.before().facts().refunds());
      for (Refund refund : change.after().facts().refunds()) {
        if (!stored.contains(refund)) {
          lines.add(new Line(change.after().key(), refund));
        }
      }
    }
    REFUNDS.upsert(sql, lines);
  }

  private static List<Refund> sortedById(List<Refund> refunds) {
    return refunds.stream().sorted(Comparator.comparing(Refund::id)).toList();
  }
}
