package io.rebate.bench.settle;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Lap;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.flink.Job;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import io.rebate.servers.Size;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Orders that all fall due at once: from then until they are released and invalidated. */
public final class SettleBench {
  private static final Duration PAST_THE_HOLD = Duration.ofDays(16);

  private final LocalStack stack;
  private final TaobaoLoad load;
  private final BenchBooks books;

  /** Returns when all that is due, this many fen, is released. */
  private interface Side {
    void settle(long fen) throws Exception;
  }

  private SettleBench(LocalStack stack, TaobaoLoad load, BenchBooks books) {
    this.stack = stack;
    this.load = load;
    this.books = books;
  }

  public static List<Result> run(Scale scale) throws Exception {
    Plan plan =
        Plan.scratch()
            .withSize(Size.FULL)
            .without(Part.GATEWAY, Part.QUERY_API)
            .withJobs(Job.SETTLEMENT);
    TaobaoLoad load = new TaobaoLoad(scale.users(), Story.Stage.CONFIRMED, Instant.now());
    try (LocalStack stack = LocalStack.start(plan);
        BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
      SettleBench bench = new SettleBench(stack, load, books);
      List<Double> ours = bench.runs("Rebate", books::awaitReleasedAndInvalidated, scale, 100_000);
      stack.kill(Part.FLINK);
      Side perOrder = fen -> ReleaseEach.all(stack, books.jdbi(), scale.baselineThreads);
      List<Double> baseline =
          scale.noBaseline ? List.of() : bench.runs("baseline", perOrder, scale, 20_000);
      return List.of(Result.of("settle", "orders/s", ours, baseline));
    }
  }

  private List<Double> runs(String name, Side side, Scale scale, int warmUp) throws Exception {
    round("warm-up, " + name, side, Math.min(scale.orders, warmUp));
    List<Double> rates = new ArrayList<>();
    for (int run = 1; run <= scale.runs; run++) {
      rates.add(round("run " + run + ", " + name, side, scale.orders));
    }
    return rates;
  }

  private double round(String label, Side side, int orders) throws Exception {
    ContiguousSet<Integer> numbers = ContiguousSet.closedOpen(0, orders);
    Map<Long, Balance> model =
        new Model(load.setup())
            .balances(Iterables.transform(numbers, load::story), Instant.now().plus(PAST_THE_HOLD));
    long fen = model.values().stream().mapToLong(Balance::availableFen).sum();
    books.empty();
    books.book(load, numbers);
    books.awaitInvalidated();
    books
        .jdbi()
        .useHandle(
            sql ->
                sql.createUpdate(
                        "UPDATE orders SET confirmed_at = confirmed_at - :by,"
                            + " release_at = release_at - :by, due_at = due_at - :by")
                    .bind("by", PAST_THE_HOLD.toMillis())
                    .execute());
    Lap lap = new Lap(stack);
    side.settle(fen);
    double rate = lap.finish("settle, " + label, orders);
    books.check(model);
    return rate;
  }
}
