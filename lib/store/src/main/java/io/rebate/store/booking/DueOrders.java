package io.rebate.store.booking;

import io.rebate.core.order.OrderKey;
import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Pages through the orders whose hold has passed. It only names them: booking decides. */
public final class DueOrders {
  /** An order that time alone releases, and whose account that will change. */
  public record Due(OrderKey key, long userId, Instant at) {}

  private DueOrders() {}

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
            SELECT network, order_id, user_id, due_at FROM orders FORCE INDEX (by_due_time)
            WHERE due_at <= :now AND (due_at > :at OR (due_at = :at AND network > :network)
              OR (due_at = :at AND network = :network AND order_id > :id))
            ORDER BY due_at, network, order_id LIMIT :limit
            """)
        .bind("now", controls.now().toEpochMilli())
        .bind("at", after == null ? -1 : after.at().toEpochMilli())
        .bind("network", after == null ? "" : after.key().network())
        .bind("id", after == null ? "" : after.key().orderId())
        .bind("limit", limit)
        .map(Row.as(row -> new Due(OrderTable.key(row), row.number("user_id"), row.time("due_at"))))
        .list();
  }
}
