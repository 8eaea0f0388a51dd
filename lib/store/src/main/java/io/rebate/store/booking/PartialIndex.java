package io.rebate.store.booking;

import io.rebate.core.money.Change;
import io.rebate.core.money.Order;
import io.rebate.store.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * A table that lists only some orders. An index of MySQL's own would cost every booking an entry.
 * The lock on an order's row guards its entries.
 */
public record PartialIndex<T>(Table<T> table, Function<Order, List<T>> entries) {
  public static List<PartialIndex<?>> all() {
    return List.of(DueOrders.INDEX, DisputedOrders.INDEX, PurchaseLines.INDEX, UnownedOrders.INDEX);
  }

  void follow(Handle sql, List<Change> changes) {
    List<T> gone = new ArrayList<>();
    List<T> added = new ArrayList<>();
    for (Change change : changes) {
      List<T> before = entries.apply(change.before());
      List<T> after = entries.apply(change.after());
      addThoseNotIn(after, before, gone);
      addThoseNotIn(before, after, added);
    }
    table.delete(sql, gone);
    // An entry whose order was removed by hand must not stop the job.
    table.insertMissing(sql, added);
  }

  private void addThoseNotIn(List<T> others, List<T> some, List<T> to) {
    for (T entry : some) {
      if (!others.contains(entry)) {
        to.add(entry);
      }
    }
  }
}
