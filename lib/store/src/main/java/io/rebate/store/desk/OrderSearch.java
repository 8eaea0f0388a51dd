package io.rebate.store.desk;

import io.rebate.core.order.OrderKey;
import io.rebate.store.booking.OrderTable;
import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Finds orders by what a buyer or support knows of them. Stubs are never found. */
public final class OrderSearch {
  private static final int MOST_LINES = 1000;

  /** An order's place in a list by time. */
  public record Place(Instant at, OrderKey key) {}

  private OrderSearch() {}

  /** The lines of one purchase. */
  public static List<OrderKey> linesOf(Handle sql, String network, String buyerNumber) {
    return sql.createQuery(
            """
            (SELECT network, order_id FROM purchase_lines
              WHERE network = :network AND buyer_number = :number ORDER BY order_id LIMIT :most)
            UNION ALL
            (SELECT network, order_id FROM orders
              WHERE network = :network AND order_id = :number AND buyer_number = order_id)
            ORDER BY order_id LIMIT :most
            """)
        .bind("network", network)
        .bind("number", buyerNumber)
        .bind("most", MOST_LINES)
        .map(Row.as(OrderTable::key))
        .list();
  }

  /** The lines that have this id, or this buyer's number. */
  public static NavigableSet<OrderKey> byNumber(
      Handle sql, Collection<String> networks, String number) {
    NavigableSet<OrderKey> found = new TreeSet<>();
    for (String network : networks) {
      found.addAll(linesOf(sql, network, number));
      sql.select(
              "SELECT network, order_id FROM orders"
                  + " WHERE network = ? AND order_id = ? AND status IS NOT NULL",
              network,
              number)
          .map(Row.as(OrderTable::key))
          .forEach(found::add);
    }
    return found;
  }

  /** The orders with no owner, of one network or all, newest first. */
  public static List<Place> unowned(Handle sql, @Nullable String network, Place before, int limit) {
    return sql.createQuery(
            """
            SELECT network, order_id, created_at FROM orders FORCE INDEX (by_user)
            WHERE user_id IS NULL AND created_at <= :at AND (:only IS NULL OR network = :only)
              AND (created_at < :at OR (network, order_id) < (:network, :id))
            ORDER BY created_at DESC, network DESC, order_id DESC LIMIT :limit
            """)
        .bind("at", before.at().toEpochMilli())
        .bind("only", network)
        .bind("network", before.key().network())
        .bind("id", before.key().orderId())
        .bind("limit", limit)
        .map(Row.as(row -> new Place(row.time("created_at"), OrderTable.key(row))))
        .list();
  }
}
