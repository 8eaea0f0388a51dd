package io.rebate.bench.console;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMap;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.sale.Api;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.core.ChinaTime;
import io.rebate.servers.Size;
import io.rebate.servers.Wait;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * How long the calls behind each page of the console take, one after another, on large books. No
 * run is left out as a warm-up, and each looks up another user and order.
 */
public final class ConsoleBench {
  private ConsoleBench() {}

  public static List<Result> run(Scale scale) throws Exception {
    int copies = Math.max(2, scale.consoleOrders / LargeBooks.BOOKED);
    Plan plan =
        Plan.scratch().withSize(Size.FULL).without(Part.GATEWAY, Part.QUERY_API, Part.FLINK);
    try (LocalStack stack = LocalStack.start(plan);
        LargeBooks books = new LargeBooks(stack.settings().mysql().url())) {
      books.fill(copies);
      Stream.of(Part.QUERY_API, Part.FLINK, Part.GATEWAY).forEach(stack::start);
      var gateway =
          new Api(
              URI.create(stack.url(Part.GATEWAY)),
              stack.settings().secrets().adminKey().orElseThrow());

      Map<String, List<Double>> millis = new LinkedHashMap<>();
      for (int run = 0; run < scale.runs; run++) {
        pages(1 + run * 97 % (copies - 1))
            .forEach((page, calls) ->
                millis.computeIfAbsent(page, _ -> new ArrayList<>()).add(time(gateway, calls)));
      }
      Wait.until(
          "what is owed has been counted",
          Duration.ofMinutes(1),
          () -> gateway.get("/v1/reports/owed").get("owed").isObject());
      return millis.entrySet().stream()
          .map(page -> Result.of("console-" + page.getKey(), "ms", page.getValue(), List.of()))
          .toList();
    }
  }

  private static Map<String, List<String>> pages(int copy) {
    String user = "users/" + LargeBooks.userId(copy);
    String order = LargeBooks.orderId(copy);
    LocalDate today = ChinaTime.day(Instant.now());
    return ImmutableMap.<String, List<String>>builder()
        .put(
            "overview",
            List.of("overview", "reports/daily?from=" + today.minusDays(1), "reports/owed"))
        .put("disputed", List.of("disputed-orders"))
        .put("unowned", List.of("unowned-orders"))
        .put("order", List.of("orders?number=" + order, "orders/native/" + order))
        .put("user", List.of(user, user + "/balance", user + "/orders", user + "/ledger"))
        .put("withdrawals", List.of("withdrawals?status=requested&limit=100"))
        .put("rulebook", List.of("rulebook", "rulebook/versions"))
        .put(
            "letters",
            List.of("dead-letters/groups", "dead-letters?network=native&reason=reason+1"))
        .put("month", List.of("reports/daily"))
        .put("year", List.of("reports/daily?from=" + today.minusDays(365)))
        .put("jobs", List.of("jobs", "savepoints"))
        .buildOrThrow();
  }

  private static double time(Api gateway, List<String> calls) {
    long start = System.nanoTime();
    for (String call : calls) {
      JsonNode answer = gateway.get("/v1/" + call);
      boolean mayBeEmpty = call.equals("savepoints");
      for (String list : List.of("items", "rows", "groups", "jobs")) {
        checkState(
            mayBeEmpty || !answer.has(list) || !answer.get(list).isEmpty(),
            "%s gave %s",
            call,
            answer);
      }
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
