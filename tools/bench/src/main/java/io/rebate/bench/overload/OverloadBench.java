package io.rebate.bench.overload;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.flink.Job;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.servers.Size;
import io.rebate.servers.Wait;
import io.rebate.store.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Jdbi;

/**
 * Finds what each service holds, and offers it three times that. It fails unless every refusal is
 * clean, the heap stays flat, the service recovers, and all that was accepted is booked.
 */
public final class OverloadBench {
  static final int FACTOR = 3;

  private static final int ROWS_PER_CALL = 50;

  private OverloadBench() {}

  public static List<Result> run(Scale scale) throws Exception {
    // A small local tier is full before the heap is first measured. Three times the default rate of
    // reads is more than a load on the same two cores can send.
    Plan plan =
        Plan.scratch()
            .withSize(Size.FULL)
            .without(Part.FLINK)
            .withJobs(Job.ORDERS)
            .withVariables(
                Map.of(
                    "REBATE_CACHE_LOCAL_MEGABYTES",
                    "8",
                    "REBATE_QUERY_MYSQL_READS_PER_SECOND",
                    "3000"));
    try (var stack = LocalStack.start(plan);
        var database = new Database(stack.settings().mysql().url(), 2, Duration.ofMinutes(1))) {
      List<Result> results = new ArrayList<>();
      try (var reads = new Callers(stack, Part.QUERY_API, OverloadBench::miss)) {
        results.addAll(overload(reads));
      }
      results.addAll(new WriterFlood(stack, database.jdbi()).run());
      Instant at = Instant.now();
      BitSet accepted;
      try (var callbacks = new Callers(stack, Part.GATEWAY, number -> callback(number, at))) {
        results.addAll(overload(callbacks));
        accepted = callbacks.served();
      }
      stack.start(Part.FLINK);
      awaitBooked(database.jdbi(), accepted);
      return results;
    }
  }

  static Result result(Part part, String name, String unit, double value) {
    return Result.of(part.label() + "-" + name, unit, List.of(value), List.of());
  }

  /** No user is asked for twice. */
  private static Callers.Request miss(int number) {
    return new Callers.Request("GET /v1/users/" + number + "/balance", "");
  }

  /** One new order and its repeats: to the gateway they are all the same, and booking is quick. */
  private static Callers.Request callback(int number, Instant at) {
    String row = row(number, "x".repeat(120), at);
    return new Callers.Request("POST /v1/callbacks/native", row.repeat(ROWS_PER_CALL));
  }

  private static List<Result> overload(Callers callers) throws Exception {
    Part part = callers.part;
    callers.inTurn("warm-up", 22);
    double held = callers.inTurn("capacity", 4).servedPerSecond();
    callers.offer("first burst", FACTOR * held, 6);
    var heap = new Heap(callers.pid);
    var measured = CompletableFuture.runAsync(heap::underLoad, delayedExecutor(8, SECONDS));
    Callers.Tally overload = callers.offer("overload", FACTOR * held, 12);
    measured.join();
    Callers.Tally after = callers.offer("afterwards", held / 3, 3);
    checkState(after.lastRefusalSeconds() < 2, "%s has not recovered: %s", part.label(), after);
    List<Result> results = new ArrayList<>();
    results.add(result(part, "holds", "calls/s", held));
    results.add(result(part, "offered", "calls/s", overload.sentPerSecond()));
    results.add(result(part, "served", "calls/s", overload.servedPerSecond()));
    results.add(result(part, "answer", "ms at p99", overload.p99Millis()));
    results.add(
        result(part, "recovery", "s", overload.overrunSeconds() + after.lastRefusalSeconds()));
    results.addAll(heap.checkFlat(part));
    return results;
  }

  private static void awaitBooked(Jdbi jdbi, BitSet accepted) {
    int count = accepted.cardinality();
    Wait.until(
        "every accepted order is booked",
        Duration.ofMinutes(3),
        () -> {
          Thread.sleep(2000);
          jdbi.useHandle(sql ->
              sql.select("SELECT order_id FROM orders")
                  .mapTo(String.class)
                  .forEach(id -> accepted.clear(Integer.parseInt(id))));
          return accepted.isEmpty();
        });
    System.err.println("all " + count + " accepted orders are booked");
  }

  private static String row(int number, String title, Instant at) {
    return """
    {"orderId": "%1$d", "userId": "%1$d", "status": "paid", "paidFen": 1000, "commissionFen": 100, \
    "title": "%2$s", "createdAt": "%3$s", "modifiedAt": "%3$s"}
    """
        .formatted(number, title, at);
  }
}
