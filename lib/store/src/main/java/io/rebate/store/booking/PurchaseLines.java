package io.rebate.store.booking;

import io.rebate.core.money.Order;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.Snapshot;
import io.rebate.store.sql.Table;
import java.util.List;

/** Orders by the number that their buyer sees, unless that is their id. */
final class PurchaseLines {
  private record Line(OrderKey key, String buyerNumber) {}

  static final PartialIndex<?> INDEX =
      new PartialIndex<>(
          new Table<Line>("purchase_lines")
              .key("network", line -> line.key().network())
              .key("buyer_number", Line::buyerNumber)
              .key("order_id", line -> line.key().orderId()),
          PurchaseLines::of);

  private PurchaseLines() {}

  private static List<Line> of(Order order) {
    Snapshot snapshot = order.facts().snapshot();
    return snapshot == null || snapshot.buyerNumber().equals(order.key().orderId())
        ? List.of()
        : List.of(new Line(order.key(), snapshot.buyerNumber()));
  }
}
