package io.rebate.store.correction;

import io.rebate.core.money.Order;
import io.rebate.core.money.Owner;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.Snapshot;
import io.rebate.store.booking.OrderTable;
import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jspecify.annotations.Nullable;

/**
 * Pages through the orders that a selection could cover: one order, one user's, or else all of a
 * network or of the books. An index for corrections would cost every booking, so there is none, and
 * a page is bounded by the rows read, not by those that match.
 */
final class Walk {
  static final int PAGE = 2000;

  private static final String GLANCES =
      "SELECT network, order_id, created_at, buyer_number, user_id, owner_tag, rule_id FROM orders ";
  private static final String AFTER_KEY =
      "(network > :network OR (network = :network AND order_id > :id))";

  /** The last order read. */
  record Position(long createdAtMillis, OrderKey key) {}

  /** As much of an order as a selection looks at. A stub has no time of creation. */
  record Glance(
      OrderKey key,
      @Nullable Instant createdAt,
      @Nullable String buyerNumber,
      @Nullable Long userId,
      @Nullable String tag,
      @Nullable String ruleId) {

    static Glance at(Order order) {
      Snapshot snapshot = order.facts().snapshot();
      Owner owner = order.owner();
      return new Glance(
          order.key(),
          snapshot == null ? null : snapshot.createdAt(),
          snapshot == null ? null : snapshot.buyerNumber(),
          owner == null ? null : owner.userId(),
          owner == null ? null : owner.tag(),
          owner == null ? null : owner.terms().ruleId());
    }

    @Nullable String claimTag() {
      return buyerNumber == null ? null : Attribution.claimTag(buyerNumber);
    }

    Position position() {
      return new Position(createdAt == null ? -1 : createdAt.toEpochMilli(), key);
    }
  }

  private Walk() {}

  /**
   * About how many orders the walk will read. Counting a network's rows would outlast the request
   * once there are tens of millions, so the daily totals stand in, which know those that earn.
   */
  static long length(Handle sql, Selection selection) {
    String count =
        selection.orderId() != null || isByUser(selection)
            ? "SELECT COUNT(*) FROM orders WHERE "
            : "SELECT COALESCE(SUM(orders), 0) FROM daily_totals WHERE ";
    return query(sql, count + scope(selection), selection).mapTo(long.class).one();
  }

  static List<Glance> page(Handle sql, Selection selection, Position after) {
    String way =
        isByUser(selection)
            ? "FORCE INDEX (by_user) WHERE %s AND (created_at > :at OR (created_at = :at AND %s))"
                + " ORDER BY created_at, network, order_id"
            : "FORCE INDEX (PRIMARY) WHERE %s AND %s ORDER BY network, order_id";
    String text = GLANCES + way.formatted(scope(selection), AFTER_KEY) + " LIMIT " + PAGE;
    return query(sql, text, selection)
        .bind("at", after.createdAtMillis())
        .bind("network", after.key().network())
        .bind("id", after.key().orderId())
        .map(
            Row.as(row ->
                new Glance(
                    OrderTable.key(row),
                    row.timeOrNull("created_at"),
                    row.textOrNull("buyer_number"),
                    row.numberOrNull("user_id"),
                    row.textOrNull("owner_tag"),
                    row.textOrNull("rule_id"))))
        .list();
  }

  private static boolean isByUser(Selection selection) {
    return selection.orderId() == null && selection.userId() != null;
  }

  private static String scope(Selection selection) {
    if (selection.orderId() != null) {
      return "network = :onlyNetwork AND order_id = :onlyOrder";
    }
    if (isByUser(selection)) {
      return "user_id = :onlyUser";
    }
    return selection.network() == null ? "TRUE" : "network = :onlyNetwork";
  }

  private static Query query(Handle sql, String text, Selection selection) {
    return sql.createQuery(text)
        .configure(SqlStatements.class, statements -> statements.setUnusedBindingAllowed(true))
        .bind("onlyNetwork", selection.network())
        .bind("onlyOrder", selection.orderId())
        .bind("onlyUser", selection.userId());
  }
}
