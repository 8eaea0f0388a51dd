package io.rebate.bench.book;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Lap;
import io.rebate.bench.LiveHeap;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.flink.Job;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.e2e.model.Model;
import io.rebate.service.Kafka;
import io.rebate.service.flink.FlinkRest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/**
 * Books twenty rounds of orders into the same tables, until they outgrow the buffer pool. The last
 * three rounds are compared with three early ones.
 */
public final class TenfoldBench {
  private static final int ROUNDS = 20;
  private static final int COMPARED = 3;

  private final List<Double> rates = new ArrayList<>();
  private final List<Double> stateMegabytes = new ArrayList<>();
  private final List<Double> checkpointMillis = new ArrayList<>();
  private final List<Double> heapMegabytes = new ArrayList<>();

  private TenfoldBench() {}

  public static List<Result> run(Scale scale) throws Exception {
    TaobaoLoad load = new TaobaoLoad(10 * scale.users(), Story.Stage.PAID, Instant.now());
    TenfoldBench bench = new TenfoldBench();
    try (LocalStack stack = LocalStack.start(BenchBooks.plan(Job.ORDERS));
        BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
      String topic = new Kafka(stack.settings().kafka()).topics().orders("taobao");
      for (int round = 1; round <= ROUNDS; round++) {
        int total = round * scale.orders;
        List<byte[]> rows = Round.rows(load, total - scale.orders, scale.orders);
        try (var backlog =
            new Backlog(
                stack.settings(), topic, rows, () -> books.awaitBookedAndInvalidated(total))) {
          Lap lap = new Lap(stack);
          backlog.go();
          bench.rates.add(lap.finish("tenfold, up to " + total, scale.orders));
        }
        bench.noteFlink(stack);
      }
      var numbers = ContiguousSet.closedOpen(0, ROUNDS * scale.orders);
      books.check(
          new Model(load.setup())
              .balances(Iterables.transform(numbers, load::story), Instant.now()));
    }
    return List.of(
        lateAgainstEarly("tenfold", "orders/s", bench.rates),
        lateAgainstEarly("tenfold-state", "MB", bench.stateMegabytes),
        lateAgainstEarly("tenfold-checkpoint", "ms", bench.checkpointMillis),
        lateAgainstEarly("tenfold-heap", "MB", bench.heapMegabytes));
  }

  /** The last checkpoint was taken under the round's load. */
  private void noteFlink(LocalStack stack) {
    FlinkRest flink = new FlinkRest(stack.url(Part.FLINK), Duration.ofSeconds(30));
    String job = stack.flink().active(Job.ORDERS).orElseThrow().id();
    JsonNode checkpoint = flink.get("/jobs/" + job + "/checkpoints").at("/latest/completed");
    stateMegabytes.add(checkpoint.path("state_size").asDouble() / 1e6);
    checkpointMillis.add(checkpoint.path("end_to_end_duration").asDouble());
    heapMegabytes.add(LiveHeap.megabytes(stack.servers(Part.FLINK).get(0).pid()));
    System.err.printf(
        Locale.ROOT,
        "  state %.0f MB, checkpoint %.0f ms, live heap %.0f MB%n",
        Iterables.getLast(stateMegabytes),
        Iterables.getLast(checkpointMillis),
        Iterables.getLast(heapMegabytes));
  }

  /** The first round warms up. */
  private static Result lateAgainstEarly(String name, String unit, List<Double> rounds) {
    return Result.of(
        name, unit, rounds.subList(ROUNDS - COMPARED, ROUNDS), rounds.subList(1, 1 + COMPARED));
  }
}
