package io.rebate.jetcache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * One prepared statement for each answer. The answers are plain classes, which Kryo reads faster
 * than records, and hold their times as text, so that a hit formats none.
 */
@Component
class Tables {
  private static final int PAGE = 20;
  private static final String ORDERS =
      """
      SELECT network, order_id, buyer_number, user_id, item_id, COALESCE(title, catalogue_title),
        IF(settled, 'settled', status), disputed, paid_fen, rebate_fen, created_at, release_at,
        NULLIF(waiting_for, 'nothing'), version
      FROM orders
      """;
  private static final String BY_KEY = ORDERS + "WHERE network = ? AND order_id = ?";
  private static final String NEWEST =
      ORDERS + "WHERE user_id = ? ORDER BY created_at DESC, network DESC, order_id DESC LIMIT 21";
  private static final String ACCOUNT =
      """
      SELECT pending_fen, available_fen, frozen_fen, withdrawn_fen, version
      FROM accounts WHERE user_id = ?\
      """;

  @JsonAutoDetect(fieldVisibility = Visibility.ANY)
  static final class Balance {
    String userId = "";
    long pendingFen;
    long availableFen;
    long frozenFen;
    long withdrawnFen;
    long version;
  }

  @JsonAutoDetect(fieldVisibility = Visibility.ANY)
  static final class Order {
    String network = "";
    String orderId = "";
    @Nullable String parentId;
    @Nullable String userId;
    @Nullable String itemId;
    @Nullable String title;
    String status = "";
    boolean disputed;
    long paidFen;
    long rebateFen;
    String createdAt = "";
    @Nullable String releaseAt;
    @Nullable String waitingFor;
    long version;
  }

  @JsonAutoDetect(fieldVisibility = Visibility.ANY)
  static final class Page {
    List<Order> items = List.of();
    @Nullable String next;
  }

  private final JdbcTemplate sql;

  Tables(JdbcTemplate sql) {
    this.sql = sql;
  }

  Balance balance(long userId) {
    Balance balance = new Balance();
    balance.userId = Long.toString(userId);
    sql.query(
        ACCOUNT,
        row -> {
          balance.pendingFen = row.getLong(1);
          balance.availableFen = row.getLong(2);
          balance.frozenFen = row.getLong(3);
          balance.withdrawnFen = row.getLong(4);
          balance.version = row.getLong(5);
        },
        userId);
    return balance;
  }

  @Nullable Order order(String network, String orderId) {
    List<Order> found = sql.query(BY_KEY, (row, n) -> order(row), network, orderId);
    return found.isEmpty() ? null : found.getFirst();
  }

  Page firstPage(long userId) {
    List<Order> newest = sql.query(NEWEST, (row, n) -> order(row), userId);
    Page page = new Page();
    page.items = new ArrayList<>(newest.subList(0, Math.min(PAGE, newest.size())));
    page.next = newest.size() > PAGE ? cursorAfter(newest.get(PAGE - 1)) : null;
    return page;
  }

  private static Order order(ResultSet row) throws SQLException {
    Order order = new Order();
    order.network = row.getString(1);
    order.orderId = row.getString(2);
    order.parentId = row.getString(3);
    order.userId = row.getString(4);
    order.itemId = row.getString(5);
    order.title = row.getString(6);
    order.status = row.getString(7);
    order.disputed = row.getBoolean(8);
    order.paidFen = row.getLong(9);
    order.rebateFen = row.getLong(10);
    order.createdAt = Instant.ofEpochMilli(row.getLong(11)).toString();
    long releaseAt = row.getLong(12);
    order.releaseAt = row.wasNull() ? null : Instant.ofEpochMilli(releaseAt).toString();
    order.waitingFor = row.getString(13);
    order.version = row.getLong(14);
    return order;
  }

  private static String cursorAfter(Order order) {
    HexFormat hex = HexFormat.of();
    String place =
        hex.toHexDigits(Instant.parse(order.createdAt).toEpochMilli() ^ Long.MIN_VALUE)
            + hex.formatHex(order.network.getBytes(UTF_8))
            + "."
            + hex.formatHex(order.orderId.getBytes(UTF_8));
    return Base64.getUrlEncoder().withoutPadding().encodeToString(place.getBytes(UTF_8));
  }
}
