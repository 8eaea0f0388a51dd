package io.rebate.store.booking;

import io.rebate.core.money.Order;
import io.rebate.core.money.Owner;
import io.rebate.core.order.OrderKey;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Table;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Pages through the orders whose hold has passed. It only names them: booking decides. */
public final class DueOrders {
  /** An order that time alone releases, and whose account that will change. */
  public record Due(OrderKey key, long userId, Instant at) {}

  static final PartialIndex<Due> INDEX =
      new PartialIndex<>(
          new Table<Due>("due_orders")
              .key("due_at", Due::at)
              .key("user_id", Due::userId)
              .key("network", due -> due.key().network())
              .key("order_id", due -> due.key().orderId()),
          DueOrders::of);

  private DueOrders() {}

  private static List<Due> of(Order order) {
    Instant at = order.booked().dueAt();
    Owner owner = order.owner();
    return at == null || owner == null
        ? List.of()
        : List.of(new Due(order.key(), owner.userId(), at));
  }

  /**
   * The next page, earliest first; from the start of the index if {@code after} is null. None is
   * due during a pause.
   */
  public static List<Due> page(Handle sql, @Nullable Due after, int limit) {
    Controls controls = Controls.find(sql);
    if (controls.paused()) {
      return List.of();
    }
    return sql.createQuery(
            """
            SELECT * FROM due_orders
            WHERE due_at <= :now AND (due_at > :at OR (due_at = :at AND (user_id > :user
              OR (user_id = :user AND (network > :network OR (network = :network AND order_id > :id))))))
            ORDER BY due_at, user_id, network, order_id LIMIT :limit
            """)
        .bind("now", controls.now().toEpochMilli())
        .bind("at", after == null ? -1 : after.at().toEpochMilli())
        .bind("user", after == null ? 0 : after.userId())
        .bind("network", after == null ? "" : after.key().network())
        .bind("id", after == null ? "" : after.key().orderId())
        .bind("limit", limit)
        .map(Row.as(row -> new Due(OrderTable.key(row), row.number("user_id"), row.time("due_at"))))
        .list();
  }
}
