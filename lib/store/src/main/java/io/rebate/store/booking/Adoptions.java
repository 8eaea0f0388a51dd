package io.rebate.store.booking;

import static java.util.Objects.requireNonNull;

import io.rebate.core.money.Order;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.store.booking.Books.Committed;
import io.rebate.store.sql.Row;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Books a new binding's unowned orders again, so that they find their owner. An adoption is stored
 * with its binding and goes in batches; any process may carry it on, and two at once do no harm.
 */
public final class Adoptions {
  private static final int BATCH = 1000;

  private final Books books;

  private record Adoption(String network, String tag, String lastOrderId) {}

  public Adoptions(Books books) {
    this.books = books;
  }

  static long start(Handle sql, String network, String tag) {
    return sql.createUpdate("INSERT INTO adoptions (network, tag) VALUES (?, ?)")
        .bind(0, network)
        .bind(1, tag)
        .executeAndReturnGeneratedKeys()
        .mapTo(long.class)
        .one();
  }

  /** Those of these orders that have a user to go to, and no adoption under way to take them. */
  public static List<OrderKey> missed(Handle sql, List<Order> orders) {
    Map<OrderKey, Bindings.Holder> holders = Bindings.holders(sql, orders);
    return holders.keySet().stream()
        .filter(key -> !isUnderWay(sql, key.network(), requireNonNull(holders.get(key)).tag()))
        .sorted()
        .toList();
  }

  private static boolean isUnderWay(Handle sql, String network, @Nullable String tag) {
    return sql.select(
            "SELECT id FROM adoptions WHERE network = ? AND tag = ? LIMIT 1", network, tag)
        .mapTo(long.class)
        .findOne()
        .isPresent();
  }

  /** The oldest adoptions that are not done. */
  public List<Long> unfinished(int limit) {
    return books
        .jdbi()
        .withHandle(sql ->
            sql.select("SELECT id FROM adoptions ORDER BY id LIMIT ?", limit)
                .mapTo(long.class)
                .list());
  }

  /** Books an adoption's next batch. The result says whether the adoption is done. */
  public Committed<Boolean> advance(long id) {
    List<OrderKey> orders = books.jdbi().withHandle(sql -> nextOrders(sql, id));
    return books.transact(transaction -> {
      if (!orders.isEmpty()) {
        transaction.book(orders.stream().map(Facts::none).toList());
      }
      if (orders.size() < BATCH) {
        transaction.sql().execute("DELETE FROM adoptions WHERE id = ?", id);
        return true;
      }
      String last = orders.get(BATCH - 1).orderId();
      transaction.sql().execute("UPDATE adoptions SET last_order_id = ? WHERE id = ?", last, id);
      return false;
    });
  }

  private static List<OrderKey> nextOrders(Handle sql, long id) {
    Optional<Adoption> adoption =
        sql.select("SELECT * FROM adoptions WHERE id = ?", id)
            .map(
                Row.as(row ->
                    new Adoption(row.text("network"), row.text("tag"), row.text("last_order_id"))))
            .findOne();
    return adoption
        .map(a -> UnownedOrders.page(sql, a.network(), a.tag(), a.lastOrderId(), BATCH))
        .orElse(List.of());
  }
}
