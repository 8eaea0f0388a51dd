package io.rebate.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.query.Node.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import tools.jackson.databind.JsonNode;

class OrderListTest {
  /** The first instant of April 2024 in UTC+8. */
  private static final Instant APRIL = Instant.parse("2024-03-31T16:00:00Z");

  private static final List<String> NETWORKS = List.of("jd", "jd-2", "native");
  private static final List<String> ID_STARTS = List.of("", "0", "a", "A", "a ", "～", "🐑", "é");

  private static Rig rig;

  private record Made(OrderKey key, Instant createdAt, OrderStatus status) {
    static final Comparator<Made> NEWEST_FIRST =
        comparing(Made::createdAt)
            .thenComparing(made -> made.key().network())
            .thenComparing(made -> made.key().orderId().getBytes(UTF_8), Arrays::compareUnsigned)
            .reversed();

    String shownStatus() {
      return status == OrderStatus.CONFIRMED ? "settled" : "paid";
    }
  }

  @BeforeAll
  static void start() {
    rig = new Rig();
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void anyRangeAndLimitPagesWithNoGapAndNoRepeat() {
    long seed = System.nanoTime();
    var random = new Random(seed);
    int[] sizes = {1, 21, 60, 700};
    for (int user = 1; user <= sizes.length; user++) {
      List<Made> orders = book(user, sizes[user - 1], random);
      for (int round = 0; round < 12; round++) {
        Instant one = time(random);
        Instant other = time(random);
        Instant from = round % 2 == 0 ? null : one.isBefore(other) ? one : other;
        Instant to = round % 3 == 0 ? null : one.isBefore(other) ? other : one;
        String status = round % 4 == 3 ? "settled" : "";
        int limit = round == 0 ? 20 : 3 + random.nextInt(98);
        String path =
            "/v1/users/%d/orders?limit=%d&status=%s&from=%s&to=%s"
                .formatted(user, limit, status, from == null ? "" : from, to == null ? "" : to);

        assertThat(everyPage(path, limit, random))
            .as("seed %d, %s", seed, path)
            .isEqualTo(
                orders.stream()
                    .filter(order -> from == null || !order.createdAt().isBefore(from))
                    .filter(order -> to == null || order.createdAt().isBefore(to))
                    .filter(order -> status.isEmpty() || order.shownStatus().equals(status))
                    .map(Made::key)
                    .toList());
      }
    }
  }

  @Test
  void aQuarterIsAZSetThatOnlyItsOwnOrdersEvict() {
    var march = new OrderKey("native", "march");
    rig.book(Rig.order(march, 10, OrderStatus.PAID, APRIL.minusMillis(1)));
    rig.book(Rig.order(new OrderKey("native", "april"), 10, OrderStatus.PAID, APRIL));
    String path = "/v1/users/10/orders?from=2024-01-01T00:00:00+08:00";
    assertThat(rig.a.get(path).each("orderId")).containsExactly("april", "march");
    assertThat(rig.b.get(path).tier()).isEqualTo("redis");

    rig.book(Rig.order(march, 10, OrderStatus.CONFIRMED, APRIL.minusMillis(1)));

    try (Jedis redis = rig.redis()) {
      assertThat(redis.type(rig.keys.quarter(10, 20241))).isEqualTo("none");
      assertThat(redis.type(rig.keys.quarter(10, 20242))).isEqualTo("zset");
    }
    assertThat(rig.b.get(path).each("status")).containsExactly("paid", "settled");
  }

  @Test
  void halfAMillionOrdersMakeNoBigKeyAndNoDeepPageReadsMoreRows() {
    rig.book(Rig.paid("model", 20));
    copyTheModelOrder(500_000);

    Reply page = rig.a.get("/v1/users/20/orders");
    for (int number = 2; number < 1000; number++) {
      page = rig.a.get("/v1/users/20/orders?cursor=" + page.json().get("next").asString());
    }
    long before = rowsRead();
    Reply thousandth =
        rig.a.get("/v1/users/20/orders?cursor=" + page.json().get("next").asString());
    long between = rowsRead();
    rig.book(Rig.paid("older", 20));
    long afterBooking = rowsRead();
    Reply first = rig.a.get("/v1/users/20/orders");

    assertThat(List.of(between - before, rowsRead() - afterBooking))
        .allMatch(n -> n >= 20 && n < 100);
    assertThat(first.each("orderId")).startsWith("big499999");
    assertThat(thousandth.each("orderId")).hasSize(20).startsWith("big480019");
    try (Jedis redis = rig.redis()) {
      rig.a.get("/v1/users/20/orders?limit=100");
      Rig.eventually(() -> redis.type(rig.keys.quarter(20, 20242)).equals("zset"));
      assertThat(redis.keys(rig.keys.prefix() + ":user:{20}:*"))
          .hasSize(2)
          .allMatch(key -> redis.memoryUsage(key, 0) <= 64 * 1024);
    }

    // A status that few have is looked for a stretch at a time, and no stretch is skipped.
    rig.execute(
        "UPDATE orders SET settled = TRUE WHERE network = 'native' AND order_id = 'big488000'");
    List<List<String>> stretches = new ArrayList<>();
    for (String cursor = ""; stretches.size() < 3; cursor = page.json().get("next").asString()) {
      page = rig.a.get("/v1/users/20/orders?status=settled&cursor=" + cursor);
      stretches.add(page.each("orderId"));
    }
    assertThat(stretches).containsExactly(List.of(), List.of(), List.of("big488000"));
  }

  /** A hundred thousand at a time share a second, as in a sale's first moments. */
  private static void copyTheModelOrder(int copies) {
    rig.execute("CREATE TABLE numbers (n INT PRIMARY KEY)");
    rig.execute(
        "INSERT INTO numbers WITH RECURSIVE s (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s"
            + " WHERE n < 999) SELECT n FROM s");
    rig.execute(
        """
        INSERT INTO orders (network, order_id, status, paid_fen, created_at, title, tags, has_refunds,
          user_id, commission_fen, rebate_fen, settled, disputed, booked_at, version)
        SELECT 'native', CONCAT('big', LPAD(i, 6, '0')), 'paid', 1, ? + i DIV 100000 * 1000, '羊毛衫',
          '', FALSE, 20, 0, 0, FALSE, FALSE, 0, 1
        FROM (SELECT a.n * 1000 + b.n AS i FROM numbers a, numbers b WHERE a.n < ?) serials ORDER BY i
        """,
        Rig.MAY.plusSeconds(1),
        copies / 1000);
  }

  /** Index entries that the whole server has stepped over. */
  private static long rowsRead() {
    return rig.database
        .jdbi()
        .withHandle(sql ->
            sql
                .select(
                    "SHOW GLOBAL STATUS WHERE Variable_name IN (?, ?)",
                    "Handler_read_prev",
                    "Handler_read_next")
                .map((row, context) -> row.getLong(2))
                .stream()
                .mapToLong(Long::longValue)
                .sum());
  }

  private static List<Made> book(long user, int count, Random random) {
    List<Made> orders = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String id = ID_STARTS.get(random.nextInt(ID_STARTS.size())) + i + "/" + user;
      var key = new OrderKey(NETWORKS.get(random.nextInt(NETWORKS.size())), id);
      orders.add(
          new Made(
              key, time(random), random.nextBoolean() ? OrderStatus.PAID : OrderStatus.CONFIRMED));
    }
    rig.book(
        orders.stream()
            .map(o -> Rig.order(o.key(), user, o.status(), o.createdAt()))
            .toArray(Facts[]::new));
    orders.sort(Made.NEWEST_FIRST);
    return orders;
  }

  /** Half are within a millisecond of a quarter's edge, and the rest spread over three years. */
  private static Instant time(Random random) {
    return random.nextBoolean()
        ? APRIL.plusMillis(random.nextInt(3) - 1)
        : APRIL.plus(Duration.ofDays(random.nextInt(1100) - 900));
  }

  private static List<OrderKey> everyPage(String path, int limit, Random random) {
    List<OrderKey> listed = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page = rig.nodes().get(random.nextInt(2)).get(path + "&cursor=" + cursor).json();
      for (JsonNode order : page.required("items")) {
        listed.add(new OrderKey(order.get("network").asString(), order.get("orderId").asString()));
      }
      cursor = page.get("next").stringValue();
      if (cursor != null) {
        assertThat(page.get("items")).hasSize(limit);
      }
    }
    return listed;
  }
}
