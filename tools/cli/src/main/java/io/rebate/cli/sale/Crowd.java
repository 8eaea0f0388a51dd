package io.rebate.cli.sale;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.failsafe.FailsafeException;
import io.rebate.cli.sale.Setup.Product;
import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The demo's other shoppers, who give the console something to show: a past, work that waits, and
 * traffic. None of them is a user of the {@link Demo} sale, whose balances stand still.
 */
public final class Crowd {
  private static final long FIRST_USER = 20_001;
  private static final int USERS = 24;
  private static final int DAYS = 21;
  private static final int LIVE_SECONDS = 3_600;
  private static final List<Source> BY_POPULARITY =
      List.of(
          Source.TAOBAO,
          Source.TAOBAO,
          Source.TAOBAO,
          Source.PDD,
          Source.PDD,
          Source.JD,
          Source.JD,
          Source.NATIVE);

  private final Api gateway;
  private final Api query;
  private final Random random = new Random(0);

  /** Both need the admin key. */
  public Crowd(Api gateway, Api query) {
    this.gateway = gateway;
    this.query = query;
  }

  /** Sends three weeks of orders, a dispute that never closed, and rows that will be refused. */
  public void playPast(Instant now) {
    for (long user = FIRST_USER; user < FIRST_USER + USERS; user++) {
      for (Source source : Source.values()) {
        String tag = source.personalTag(Market.member(user));
        gateway.put(Api.path("bindings", source.network(), tag), Map.of("userId", user));
      }
    }
    List<Story> stories = new ArrayList<>();
    for (int day = 0; day < DAYS; day++) {
      for (int i = 90 - 3 * day + random.nextInt(25); i > 0; i--) {
        Instant at = now.minus(Duration.ofDays(day)).minusSeconds(random.nextInt(86_400));
        stories.add(story(1, stories.size(), at, day < 2 ? Stage.PAID : Stage.CONFIRMED, false));
      }
    }
    stories.add(story(1, stories.size(), now.minus(Duration.ofDays(40)), Stage.CONFIRMED, true));
    send(stories);
    String row =
        """
        {"orderId": "%s", "userId": "20001", "status": "%s", "paidFen": %s, "commissionFen": 300,\
         "createdAt": "%s", "modifiedAt": "%<s"}
        """;
    gateway.post(
        Api.path("callbacks", "native"),
        row.formatted("N-1", "paid", "59.9", now)
            + row.formatted("N-2", "paid", "59.9", now)
            + row.formatted("N-3", "shipped", "5990", now));
  }

  /** Whether enough of the past is booked for {@link #withdraw}. */
  public boolean canWithdraw() {
    return LongStream.range(FIRST_USER, FIRST_USER + USERS / 2)
        .allMatch(user ->
            query.get(Api.path("users", user, "balance")).path("availableFen").asLong() >= 5_000);
  }

  /** Leaves withdrawals that are paid, approved and waiting. */
  public void withdraw() {
    for (int i = 0; i < USERS / 2; i++) {
      long user = FIRST_USER + i;
      var payee =
          Map.of(
              "method",
              i % 3 == 0 ? "wechat" : "alipay",
              "account",
              "demo-" + user,
              "name",
              "演示用户" + (i + 1));
      var request = Map.of("amountFen", 1_000 + 100 * random.nextInt(40), "payee", payee);
      String id =
          gateway
              .postOnce(Api.path("users", user, "withdrawals"), request, "demo")
              .path("id")
              .asString();
      if (i < 5) {
        gateway.post(Api.path("withdrawals", id, "approve"), "");
      }
      if (i < 3) {
        gateway.post(Api.path("withdrawals", id, "pay"), "");
        gateway.post(Api.path("withdrawals", id, "paid"), "{\"reference\": \"demo-" + i + "\"}");
      }
    }
  }

  /** Buys and reads in the background for an hour, or until this process ends. */
  public void startShopping() {
    var thread = new Thread(this::shop, "crowd");
    thread.setDaemon(true);
    thread.start();
  }

  private void shop() {
    // Another start gives other ids.
    int seed = 2 + (int) (Instant.now().getEpochSecond() / 10 % 9_000);
    int number = 0;
    for (int second = 0; second < LIVE_SECONDS; second++) {
      List<Story> stories = new ArrayList<>();
      for (long i = Math.round(5 + 3 * Math.sin(second / 9.0)) + random.nextInt(3); i > 0; i--) {
        stories.add(story(seed, number++, Instant.now(), Stage.PAID, false));
      }
      try {
        send(stories);
        for (int i = 0; i < 20; i++) {
          query.get(Api.path("users", FIRST_USER + random.nextInt(USERS), "balance"));
        }
      } catch (FailsafeException | IllegalStateException _) {
        // The stack reports a part that is down, and the crowd comes back with it.
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
    }
  }

  private Story story(int seed, int number, Instant time, Stage stage, boolean flagged) {
    Instant at = time.truncatedTo(ChronoUnit.SECONDS);
    Source source = BY_POPULARITY.get(random.nextInt(BY_POPULARITY.size()));
    List<Product> products = Market.products(source, 0);
    Product product = products.get(random.nextInt(products.size()));
    long paidFen = product.priceFen() * random.nextInt(1, 3);
    long commissionFen = paidFen * product.commissionBps() / 10_000;
    var report =
        new Report(
            at, stage, flagged, paidFen, commissionFen, stage == Stage.CONFIRMED ? at : null);
    long member = Market.member(FIRST_USER + random.nextInt(USERS));
    return new Story(
        source,
        source.orderId(seed, number),
        at,
        product,
        true,
        "700000000000",
        member,
        null,
        List.of(report),
        List.of());
  }

  private void send(List<Story> stories) {
    Map<Source, String> bodies =
        stories.stream()
            .collect(
                Collectors.groupingBy(
                    Story::source,
                    Collectors.mapping(
                        story -> Courier.row(story, story.reports().getFirst()).toString(),
                        Collectors.joining("\n"))));
    bodies.forEach((source, rows) -> gateway.post(Api.path("callbacks", source.network()), rows));
  }
}
