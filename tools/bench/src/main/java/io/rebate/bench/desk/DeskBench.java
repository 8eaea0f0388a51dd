package io.rebate.bench.desk;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Clients;
import io.rebate.bench.Lap;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.Main;
import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import io.rebate.servers.Size;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * The other ways in, each through the interface that its users call, on small books and on books
 * fifty times as large: callbacks, {@code send}, {@code audit}, a reprice, withdrawals, a report.
 */
public final class DeskBench {
  private static final int CALLERS = 16;
  private static final int MOST_CALLS = 3000;

  private final LocalStack stack;
  private final BenchBooks books;
  private final TaobaoLoad load;
  private final Api gateway;
  private final ListMultimap<Figure, Double> runs = LinkedListMultimap.create();
  private String size = "";
  private int sent;

  private record Figure(String name, String unit) {}

  private interface Step {
    void run() throws Exception;
  }

  private DeskBench(LocalStack stack, BenchBooks books, TaobaoLoad load) {
    this.stack = stack;
    this.books = books;
    this.load = load;
    gateway =
        new Api(
            URI.create(stack.url(Part.GATEWAY)),
            requireNonNull(stack.env().get("REBATE_ADMIN_KEY")));
  }

  public static List<Result> run(Scale scale) throws Exception {
    int large = scale.orders / 5;
    Instant confirmed = Instant.now().minus(Duration.ofDays(20));
    TaobaoLoad load = new TaobaoLoad(scale.users() / 5, Story.Stage.CONFIRMED, confirmed);
    long start = System.nanoTime();
    try (LocalStack stack = LocalStack.start(Plan.scratch().withSize(Size.FULL))) {
      Result startUp = Result.of("start-up", "s", List.of(secondsSince(start)), List.of());
      try (BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
        DeskBench bench = new DeskBench(stack, books, load);
        bench.round("warm-up", large);
        bench.runs.clear();
        for (int run = 1; run <= scale.runs; run++) {
          bench.round("small", large / 50);
          bench.round("large", large);
        }
        List<Result> results = new ArrayList<>(List.of(startUp));
        for (Figure figure : bench.runs.keySet()) {
          results.add(Result.of(figure.name(), figure.unit(), bench.runs.get(figure), List.of()));
        }
        return results;
      }
    }
  }

  /** Each way in is timed until its orders are booked and invalidated. */
  private void round(String label, int orders) throws Exception {
    size = label;
    books.empty();
    int first = sent;
    int singles = Math.min(MOST_CALLS, orders / 10);
    List<String> ones = rows(singles);
    rate("callback-1", "rows/s", singles, () -> callBack(ones, sent - first));
    int each = (orders - singles) / 2;
    List<String> hundreds =
        Lists.partition(rows(each), 100).stream().map(some -> String.join("\n", some)).toList();
    rate("callback-100", "rows/s", each, () -> callBack(hundreds, sent - first));
    Path file = Files.write(stack.folder().resolve("rows.jsonl"), rows(each), UTF_8);
    rate(
        "send",
        "rows/s",
        each,
        () -> {
          command("send", "taobao", file.toString());
          books.awaitBookedAndInvalidated(sent - first);
        });
    var stories = Iterables.transform(ContiguousSet.closedOpen(first, sent), load::story);
    Map<Long, Balance> model = new Model(load.setup()).balances(stories, Instant.now());
    books.check(model);

    withdraw(model);
    rate("reprice", "orders/s", sent - first, () -> reprice(sent - first));
    rate("audit", "orders/s", sent - first, () -> command("audit"));
    long start = System.nanoTime();
    long reported = gateway.get("/v1/reports/daily").at("/total/orders").asLong();
    runs.put(new Figure("report-" + size, "ms"), 1000 * secondsSince(start));
    checkState(reported == sent - first, "the report has %s orders", reported);
  }

  private void callBack(List<String> bodies, int booked) throws Exception {
    together(bodies, body -> gateway.post("/v1/callbacks/taobao", body));
    books.awaitBookedAndInvalidated(booked);
  }

  private void withdraw(Map<Long, Balance> model) throws Exception {
    List<Long> users =
        model.keySet().stream()
            .filter(user -> requireNonNull(model.get(user)).availableFen() >= 100)
            .limit(MOST_CALLS)
            .toList();
    var payee = Map.of("method", "alipay", "account", "account", "name", "收款人");
    var request = Map.of("amountFen", 100, "payee", payee);
    Consumer<Long> ask =
        user -> gateway.postOnce(Api.path("users", user, "withdrawals"), request, "w" + sent);
    rate("withdrawal", "calls/s", users.size(), () -> together(users, ask));
    books.await("SELECT SUM(frozen_fen) FROM accounts", 100L * users.size());
  }

  private void reprice(int orders) throws InterruptedException {
    var rule = Map.of("id", "more", "shareBps", 7000, "hold", "P15D");
    long version =
        gateway.put("/v1/rulebook", Map.of("rules", List.of(rule))).path("version").asLong();
    String body =
        "{\"ruleId\": \"default\", \"rulebookVersion\": %d, \"reason\": \"timing\"}"
            .formatted(version);
    JsonNode correction = gateway.post("/v1/corrections/reprice", body);
    while (correction.path("status").asString().equals("running")) {
      Thread.sleep(50);
      correction = gateway.get(Api.path("corrections", correction.path("id").asString()));
    }
    checkState(correction.path("orders").asInt() == orders, "the reprice ended as %s", correction);
  }

  private List<String> rows(int count) {
    sent += count;
    return ContiguousSet.closedOpen(sent - count, sent).asList().parallelStream()
        .map(number -> new String(load.row(number), UTF_8))
        .toList();
  }

  private void command(String... words) {
    List<String> line = Lists.newArrayList(words);
    line.add(1, "--data=" + stack.folder());
    checkState(Main.commandLine().execute(line.toArray(String[]::new)) == 0, "%s failed", line);
  }

  private void rate(String name, String unit, int units, Step step) throws Exception {
    Figure figure = new Figure(name + "-" + size, unit);
    Lap lap = new Lap(stack);
    step.run();
    runs.put(figure, lap.finish(figure.name(), units));
  }

  private static <T> void together(List<T> calls, Consumer<T> call) throws Exception {
    Queue<T> left = new ConcurrentLinkedQueue<>(calls);
    Clients.together(
        Collections.nCopies(
            CALLERS,
            () -> {
              for (T next = left.poll(); next != null; next = left.poll()) {
                call.accept(next);
              }
              return true;
            }));
  }

  private static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
