package io.rebate.store.read;

import io.rebate.store.sql.Row;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * A user's orders from {@code lowest} up to but not including {@code below}, newest first. Every
 * statement starts in the index where its page does, so a deep page costs what the first does.
 */
public record OrderRange(long userId, OrderPosition lowest, OrderPosition below) {
  static final String NEWEST_FIRST = "created_at DESC, network DESC, order_id DESC";

  // Spelt out, since neither database makes an index range of a comparison of rows.
  private static final String IN_RANGE =
      """
       FROM orders FORCE INDEX (by_user) WHERE user_id = :user
      AND (created_at > :lowTime OR (created_at = :lowTime
        AND (network > :lowNetwork OR (network = :lowNetwork AND order_id >= :lowId))))
      AND (created_at < :topTime OR (created_at = :topTime
        AND (network < :topNetwork OR (network = :topNetwork AND order_id < :topId))))
      """;

  private static final String ANY = page("");
  private static final String OF_STATUS = page("AND " + ShownOrder.STATUS + " = :status");
  private static final String NTH =
      "SELECT created_at, network, order_id"
          + IN_RANGE
          + "ORDER BY "
          + NEWEST_FIRST
          + " LIMIT 1 OFFSET :skipped";

  public static OrderRange all(long userId) {
    return new OrderRange(userId, OrderPosition.LOWEST, OrderPosition.HIGHEST);
  }

  public Versioned<ShownOrder> newest(Handle sql, int limit) {
    return Versioned.read(bound(sql, ANY).bind("limit", limit), "created_at", ShownOrder::read);
  }

  /** No index holds the status, so this may read the whole range: narrow it with {@link #nth}. */
  public Versioned<ShownOrder> newest(Handle sql, int limit, ShownOrder.@Nullable Status status) {
    if (status == null) {
      return newest(sql, limit);
    }
    Query query = bound(sql, OF_STATUS).bind("limit", limit).bind("status", status);
    return Versioned.read(query, "created_at", ShownOrder::read);
  }

  /** The position of the nth newest order, counted from 1, read from the index alone. */
  public Optional<OrderPosition> nth(Handle sql, int n) {
    return bound(sql, NTH)
        .bind("skipped", n - 1)
        .map(
            Row.as(row ->
                new OrderPosition(
                    row.number("created_at"), row.text("network"), row.text("order_id"))))
        .findOne();
  }

  private Query bound(Handle sql, String statement) {
    return sql.createQuery(statement)
        .bind("user", userId)
        .bind("lowTime", lowest.createdAtMillis())
        .bind("lowNetwork", lowest.network())
        .bind("lowId", lowest.orderId())
        .bind("topTime", below.createdAtMillis())
        .bind("topNetwork", below.network())
        .bind("topId", below.orderId());
  }

  private static String page(String condition) {
    return Versioned.withAccountVersion(
        "SELECT " + ShownOrder.COLUMNS + IN_RANGE + condition, NEWEST_FIRST);
  }
}
