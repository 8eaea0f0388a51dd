package io.rebate.store.booking;

import io.rebate.core.money.Binding;
import io.rebate.core.money.Order;
import io.rebate.core.order.OrderKey;
import io.rebate.store.booking.Bindings.Holder;
import io.rebate.store.booking.Bindings.Tag;
import io.rebate.store.sql.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * The bindings that one thread's bookings have found, so that a user's next order needs no look-up.
 * Before each use it forgets the tags that have changed since the last, so it decides as a look-up
 * would. That a tag has no binding is never remembered.
 */
public final class KnownBindings {
  /** About 35 MB. */
  private static final int MOST = 250_000;

  static final int CHANGES_READ = 1000;

  /** The table's first row. */
  private static final Changed NONE = new Changed(0, new Tag("", ""));

  private final Map<Tag, Binding> known = new HashMap<>();
  private Changed last = NONE;

  private record Changed(long number, Tag tag) {}

  /** Must be called by every transaction that updates a tag's rows. */
  static void changed(Handle sql, String network, String tag) {
    sql.execute(
        "INSERT INTO binding_changes SELECT COALESCE(MAX(number), 0) + 1, ?, ? FROM binding_changes",
        network,
        tag);
  }

  /** The same as {@link Bindings#holders}. */
  Map<OrderKey, Holder> holders(Handle sql, List<Order> orders) {
    if (orders.stream().allMatch(order -> order.owner() != null)) {
      return Map.of();
    }
    forgetChanged(sql);
    return Bindings.holders(sql, orders, known::get, this::remember);
  }

  private void remember(Tag tag, Binding binding) {
    if (known.size() >= MOST) {
      known.clear();
    }
    known.put(tag, binding);
  }

  private void forgetChanged(Handle sql) {
    List<Changed> newestFirst =
        sql.select(
                "SELECT * FROM binding_changes WHERE number >= ? ORDER BY number DESC LIMIT ?",
                last.number(),
                CHANGES_READ)
            .map(Row.as(row -> new Changed(row.number("number"), Tag.of(row))))
            .list();
    int news = newestFirst.indexOf(last);
    if (news < 0) {
      // There are too many, or MySQL has gone back in time.
      known.clear();
    } else {
      newestFirst.subList(0, news).forEach(change -> known.remove(change.tag()));
    }
    last = newestFirst.isEmpty() ? NONE : newestFirst.getFirst();
  }
}
