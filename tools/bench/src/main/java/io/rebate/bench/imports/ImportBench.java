package io.rebate.bench.imports;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Lap;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.Main;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.core.Json;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import io.rebate.e2e.model.Verdict;
import io.rebate.servers.Size;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * {@code rebate import} of settled Taobao orders and their users' balances into an empty install,
 * from the command's start until Redis has every invalidation. Only the orders are counted.
 */
public final class ImportBench {
  private ImportBench() {}

  public static Result run(Scale scale) throws Exception {
    Instant cutover = Instant.now();
    int orders = scale.importOrders;
    var load =
        new TaobaoLoad(
            Math.max(1, orders / 5), Story.Stage.CONFIRMED, cutover.minus(Duration.ofDays(30)));
    Map<Long, Balance> model =
        new Model(load.setup())
            .balances(
                Iterables.transform(ContiguousSet.closedOpen(0, orders), load::story), cutover);
    List<Double> runs = new ArrayList<>();
    for (int run = 1; run <= scale.runs; run++) {
      Plan plan =
          Plan.scratch().withSize(Size.FULL).without(Part.FLINK, Part.GATEWAY, Part.QUERY_API);
      try (LocalStack stack = LocalStack.start(plan);
          BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
        Path file = export(stack.folder().resolve("export.jsonl"), load, orders, model);
        Lap lap = new Lap(stack);
        int exit =
            Main.commandLine()
                .execute(
                    "import", "--data=" + stack.folder(), "--cutover=" + cutover, file.toString());
        checkState(exit == 0, "the import failed");
        books.awaitBookedAndInvalidated(orders);
        runs.add(lap.finish("import, run " + run, orders));
        books.check(model);
      }
    }
    return Result.of("import", "orders/s", runs, List.of());
  }

  private static Path export(Path file, TaobaoLoad load, int orders, Map<Long, Balance> balances)
      throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<Long, Balance> user : balances.entrySet()) {
        write(
            out,
            Map.of(
                "type",
                "balance",
                "userId",
                user.getKey(),
                "availableFen",
                user.getValue().availableFen()));
      }
      Model model = new Model(load.setup());
      for (int i = 0; i < orders; i++) {
        Story story = load.story(i);
        write(out, order(story, model.verdict(story, Instant.now())));
      }
    }
    return file;
  }

  private static Map<String, Object> order(Story story, Verdict verdict) {
    Report report = story.reports().getFirst();
    return ImmutableMap.<String, Object>builder()
        .put("type", "order")
        .put("network", story.source().network())
        .put("orderId", story.orderId())
        .put("status", report.stage())
        .put("paidFen", report.paidFen())
        .put("commissionFen", requireNonNull(report.commissionFen()))
        .put("createdAt", story.createdAt())
        .put("modifiedAt", report.at())
        .put("itemId", story.product().id())
        .put("title", story.product().title())
        .put("shopId", story.product().shopId())
        .put("categoryId", story.product().categoryId())
        .put("channel", story.channel())
        .put("tag", story.source().personalTag(requireNonNull(story.member())))
        .put("userId", requireNonNull(verdict.userId()))
        .put("terms", Map.of("shareBps", 6000, "hold", "P15D"))
        .put("creditedFen", verdict.rebateFen())
        .buildOrThrow();
  }

  private static void write(OutputStream out, Object line) throws IOException {
    out.write(Json.bytes(line));
    out.write('\n');
  }
}
