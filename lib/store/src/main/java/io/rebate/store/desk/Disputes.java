package io.rebate.store.desk;

import io.rebate.store.booking.OrderTable;
import io.rebate.store.desk.OrderSearch.Place;
import io.rebate.store.sql.Row;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The orders that wait for a dispute to end. */
public final class Disputes {
  /** After so long with no news, a dispute needs an operator. */
  public static final Duration LONG = Duration.ofDays(30);

  private Disputes() {}

  /** By the time of their last news, the longest silent first. */
  public static List<Place> list(Handle sql, Place after, int limit) {
    return sql.createQuery(
            """
            SELECT * FROM disputed_orders
            WHERE last_news_at >= :at AND (last_news_at > :at OR (network, order_id) > (:network, :id))
            ORDER BY last_news_at, network, order_id LIMIT :limit
            """)
        .bind("at", after.at().toEpochMilli())
        .bind("network", after.key().network())
        .bind("id", after.key().orderId())
        .bind("limit", limit)
        .map(Row.as(row -> new Place(row.time("last_news_at"), OrderTable.key(row))))
        .list();
  }
}
