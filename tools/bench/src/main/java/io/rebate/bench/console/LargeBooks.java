package io.rebate.bench.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row.Accepted;
import io.rebate.store.Database;
import io.rebate.store.booking.Books;
import io.rebate.store.sql.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * A year's books, made fast: 10,000 orders are really booked, and every table's rows are then
 * copied under other ids, users and days. The daily totals fill every stripe of every day, which is
 * their worst case, but do not add up to the copies.
 */
final class LargeBooks implements AutoCloseable {
  static final int BOOKED = 10_000;
  private static final int USERS = BOOKED / 5 * 3;
  private static final int WITHDRAWALS = 600;
  private static final int LETTERS = 100;

  /** What a copy has in place of a column. {@code %d} is the copy's number. */
  private static final Map<String, String> SHIFTS =
      Map.of(
          "order_id", "CONCAT('c', 10000 + %d, order_id)",
          "buyer_number", "CONCAT('c', 10000 + %d, buyer_number)",
          "user_id", "user_id + %d * " + USERS,
          "id", "id + %d * " + BOOKED,
          "topic_offset", "topic_offset + %d * " + LETTERS,
          "created_at", "created_at - MOD(%d, 330) * 86400000",
          "last_news_at", "last_news_at - MOD(%d, 330) * 86400000");

  private static final List<String> TABLES =
      List.of(
          "orders",
          "ledger",
          "accounts",
          "purchase_lines",
          "due_orders",
          "disputed_orders",
          "withdrawals",
          "dead_letters");

  private final Database database;

  LargeBooks(String url) {
    database = new Database(url, 4, Duration.ofMinutes(5));
  }

  /** The id of a settled order with a ledger entry. */
  static String orderId(int copy) {
    return "c" + (10_000 + copy) + "L" + (BOOKED + 99);
  }

  /** That order's owner. */
  static long userId(int copy) {
    return 100 + (long) copy * USERS;
  }

  void fill(int copies) throws PayloadException {
    book();
    database.jdbi().useHandle(LargeBooks::addWork);
    TABLES.parallelStream()
        .forEach(table -> database.jdbi().useHandle(sql -> multiply(sql, table, copies)));
    database.jdbi().useHandle(LargeBooks::fillTotals);
    for (String table : TABLES) {
      long rows =
          database
              .jdbi()
              .withHandle(
                  sql -> sql.select("SELECT COUNT(*) FROM " + table).mapTo(long.class).one());
      System.err.printf(Locale.ROOT, "%,d rows in %s%n", rows, table);
    }
  }

  @Override
  public void close() {
    database.close();
  }

  /**
   * Of every 100: 1 is disputed, 3 have no owner, 16 are paid, 20 are on hold and 60 are settled.
   */
  private void book() throws PayloadException {
    Instant now = Instant.now();
    var rows = new StringBuilder();
    for (int i = 0; i < BOOKED; i++) {
      int kind = i % 100;
      Instant at = now.minus(Duration.ofDays(kind < 40 ? 1 : 30)).minusSeconds(i);
      rows.append(
          """
          {"orderId": "L%d", "parentId": "P%d", "userId": %s, "title": "加厚羊毛衫 男女同款 秋冬保暖圆领打底针织衫",\
           "status": "%s", "disputed": %b, "paidFen": 12900, "commissionFen": 645,\
           "createdAt": "%s", "modifiedAt": "%<s"}
          """
              .formatted(
                  BOOKED + i,
                  i,
                  kind >= 1 && kind <= 3 ? null : 1 + i % USERS,
                  kind < 20 ? "paid" : "confirmed",
                  kind == 0,
                  at));
    }
    var read =
        Networks.DEFAULT.find("native").orElseThrow().read(rows.toString().getBytes(UTF_8), now);
    new Books(database.jdbi())
        .book(read.rows().stream().map(row -> ((Accepted) row).facts()).toList());
  }

  private static void addWork(Handle sql) {
    sql.execute(
        """
        INSERT INTO withdrawals (id, user_id, idempotency_key, amount_fen, payee_method, payee_account,
          payee_name, requested_at, account_version, status, updated_at)
        SELECT user_id, user_id, 'key', 100, 'alipay', 'account', 'name', 0, 1,
          ELT(LEAST(1 + MOD(user_id, 20), 3), 'requested', 'approved', 'paid'), 0
        FROM accounts ORDER BY user_id LIMIT ?
        """,
        WITHDRAWALS);
    sql.execute(
        """
        INSERT INTO dead_letters (network, topic, topic_partition, topic_offset, row_index,
          received_at, reason, payload, truncated)
        SELECT 'native', user_id, 0, 0, 0, 0, CONCAT('reason ', MOD(user_id, 7)), REPEAT('x', 2000), FALSE
        FROM accounts ORDER BY user_id LIMIT ?
        """,
        LETTERS);
  }

  private static void multiply(Handle sql, String table, int copies) {
    List<String> columns =
        sql.select("SHOW COLUMNS FROM " + table).map(Row.as(row -> row.text("Field"))).list();
    sql.execute("CREATE TEMPORARY TABLE booked_" + table + " AS SELECT * FROM " + table);
    for (int copy = 1; copy < copies; copy++) {
      int number = copy;
      String values =
          columns.stream()
              .map(column -> SHIFTS.getOrDefault(column, column).formatted(number))
              .collect(Collectors.joining(", "));
      sql.execute("INSERT INTO " + table + " SELECT " + values + " FROM booked_" + table);
    }
  }

  private static void fillTotals(Handle sql) {
    sql.execute(
        """
        INSERT IGNORE INTO daily_totals
        WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 365)
        SELECT CURDATE() - INTERVAL days.n DAY, ELT(1 + networks.n, 'taobao', 'pdd', 'jd', 'native', ''),
          stripes.n, 100, 1290000, 64500, 38700, 38700, 100, 100, 0
        FROM numbers days, numbers networks, numbers stripes WHERE networks.n < 5 AND stripes.n < 32
        """);
  }
}
