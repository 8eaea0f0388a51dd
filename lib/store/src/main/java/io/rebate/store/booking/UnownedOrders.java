package io.rebate.store.booking;

import com.google.common.collect.Lists;
import io.rebate.core.money.Change;
import io.rebate.core.money.Order;
import io.rebate.core.order.OrderKey;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Table;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * The orders that wait for a binding, by tag.
 *
 * <p>An order and its binding may be written at the same moment, each unseen by the other. So each
 * writes first and looks second. The order inserts its tags here, then reads the bindings again.
 * The binding commits, with a row in {@code adoptions} that outlives a crash, then reads these tags
 * with a lock, which waits for an insert that is not committed yet. If the order's second look
 * misses the binding, its tags were already in place for the binding to find.
 */
final class UnownedOrders {
  /** The second look found a binding: the batch runs again. */
  static final class BoundMeanwhile extends RuntimeException {}

  private record Tag(OrderKey order, String text) {}

  static final PartialIndex<?> INDEX =
      new PartialIndex<>(
          new Table<Tag>("unowned_tags")
              .key("network", tag -> tag.order().network())
              .key("tag", Tag::text)
              .key("order_id", tag -> tag.order().orderId()),
          order -> Lists.transform(order.openTags(), text -> new Tag(order.key(), text)));

  private UnownedOrders() {}

  /** The second look, after {@link #INDEX} has followed these changes. */
  static void lookAgain(Handle sql, List<Change> changes) {
    List<Order> waiting =
        changes.stream()
            // Spares most orders the work of listing their tags.
            .filter(change -> change.after().owner() == null)
            .filter(change -> !change.before().openTags().equals(change.after().openTags()))
            .map(Change::after)
            .toList();
    if (!Bindings.holders(sql, waiting).isEmpty()) {
      throw new BoundMeanwhile();
    }
  }

  /** To be called outside a transaction, so that its locks end with it. */
  static List<OrderKey> page(Handle sql, String network, String tag, String after, int limit) {
    return sql.select(
            "SELECT network, order_id FROM unowned_tags WHERE network = ? AND tag = ?"
                + " AND order_id > ? ORDER BY order_id LIMIT ? LOCK IN SHARE MODE",
            network,
            tag,
            after,
            limit)
        .map(Row.as(OrderTable::key))
        .list();
  }
}
