package io.rebate.bench.book;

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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Full-size Taobao rows of bound users, each sent twice: from Kafka until committed and
 * invalidated. Each side warms up on other orders, and starts each run with empty tables.
 */
public final class BookBench {
  private final Scale scale;
  private final LocalStack stack;
  private final TaobaoLoad load;
  private final BenchBooks books;
  private final List<Double> ours = new ArrayList<>();
  private final List<Double> baseline = new ArrayList<>();
  private int sent;

  private BookBench(Scale scale, LocalStack stack, TaobaoLoad load, BenchBooks books) {
    this.scale = scale;
    this.stack = stack;
    this.load = load;
    this.books = books;
  }

  public static List<Result> run(Scale scale) throws Exception {
    Plan plan =
        Plan.scratch()
            .withSize(Size.FULL)
            .without(Part.GATEWAY, Part.QUERY_API)
            .withJobs(Job.ORDERS);
    TaobaoLoad load = new TaobaoLoad(scale.users(), Story.Stage.PAID, Instant.now());
    try (LocalStack stack = LocalStack.start(plan);
        BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
      return List.of(new BookBench(scale, stack, load, books).measure());
    }
  }

  private Result measure() throws Exception {
    round("warm-up", scale.orders, Math.min(scale.orders, 30_000));
    ours.clear();
    baseline.clear();
    for (int run = 1; run <= scale.runs; run++) {
      round("run " + run, scale.orders, scale.orders);
    }
    return Result.of("book", "orders/s", ours, baseline);
  }

  /** A baseline that takes only some of the orders is warming up, and is not checked. */
  private void round(String label, int orders, int baselineOrders) throws Exception {
    ContiguousSet<Integer> numbers = ContiguousSet.closedOpen(sent, sent + orders);
    sent += orders;
    Map<Long, Balance> model =
        new Model(load.setup()).balances(Iterables.transform(numbers, load::story), Instant.now());
    try (Backlog backlog = new Backlog(stack.settings(), load, numbers)) {
      books.empty();
      Lap lap = new Lap(stack);
      backlog.release();
      books.awaitBookedAndInvalidated(orders);
      ours.add(lap.finish("book, " + label + ", Rebate", orders));
      books.check(model);
      if (scale.noBaseline) {
        return;
      }

      books.empty();
      try (var perOrder = new TransactionPerOrder(stack, scale.baselineThreads, backlog.start())) {
        lap = new Lap(stack);
        perOrder.consume(2 * baselineOrders);
        baseline.add(lap.finish("book, " + label + ", baseline", baselineOrders));
      }
      if (baselineOrders == orders) {
        books.check(model);
      }
    }
  }
}
