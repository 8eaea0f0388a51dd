package io.rebate.store.booking;

import io.rebate.core.money.Waiting;
import io.rebate.core.order.OrderKey;
import io.rebate.store.sql.Table;
import java.time.Instant;
import java.util.List;

/** The orders whose rebate waits for a dispute, by the time of their last news. */
final class DisputedOrders {
  private record Disputed(OrderKey key, Instant lastNews) {}

  static final PartialIndex<?> INDEX =
      new PartialIndex<>(
          new Table<Disputed>("disputed_orders")
              .key("last_news_at", Disputed::lastNews)
              .key("network", disputed -> disputed.key().network())
              .key("order_id", disputed -> disputed.key().orderId()),
          order ->
              order.booked().waitingFor() == Waiting.DISPUTE
                  ? List.of(new Disputed(order.key(), order.facts().lastNews()))
                  : List.of());

  private DisputedOrders() {}
}
