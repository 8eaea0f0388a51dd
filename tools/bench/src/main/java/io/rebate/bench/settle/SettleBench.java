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
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.Controls;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Orders that all fall due at once, as a pause ends: from then until they are released and
 * invalidated. The baseline takes its own share of the same books first.
 */
public final class SettleBench {
  private static final Duration PAST_THE_HOLD = Duration.ofDays(16);

  private final Scale scale;
  private final LocalStack stack;
  private final TaobaoLoad load;
  private final BenchBooks books;

  private record Rates(double ours, double baseline) {}

  private SettleBench(Scale scale, LocalStack stack, TaobaoLoad load, BenchBooks books) {
    this.scale = scale;
    this.stack = stack;
    this.load = load;
    this.books = books;
  }

  public static List<Result> run(Scale scale) throws Exception {
    Instant confirmed = Instant.now().minus(PAST_THE_HOLD);
    TaobaoLoad load = new TaobaoLoad(2 * scale.users(), Story.Stage.CONFIRMED, confirmed);
    try (LocalStack stack = LocalStack.start(BenchBooks.plan(Job.SETTLEMENT));
        BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
      SettleBench bench = new SettleBench(scale, stack, load, books);
      bench.round(0, scale.orders / 2);
      List<Rates> runs = new ArrayList<>();
      for (int run = 1; run <= scale.runs; run++) {
        runs.add(bench.round(run, 2 * scale.orders));
      }
      List<Double> ours = runs.stream().map(Rates::ours).toList();
      List<Double> baseline = runs.stream().map(Rates::baseline).filter(rate -> rate > 0).toList();
      return List.of(Result.of("settle", "orders/s", ours, baseline));
    }
  }

  private Rates round(int run, int orders) throws Exception {
    String label = "settle, " + Scale.label(run);
    int share = scale.compares("settle") ? Math.min(scale.baselineOrders, orders / 10) : 0;
    ContiguousSet<Integer> numbers = ContiguousSet.closedOpen(0, orders + share);
    Map<Long, Balance> model =
        new Model(load.setup()).balances(Iterables.transform(numbers, load::story), Instant.now());
    long fen = model.values().stream().mapToLong(Balance::availableFen).sum();
    books.empty();
    pause(true);
    books.book(load, numbers);
    books.awaitInvalidated();

    double baseline = 0;
    if (share > 0) {
      Lap lap = new Lap(stack);
      fen -= ReleaseEach.first(share, stack, books.jdbi(), scale.baselineThreads);
      baseline = lap.finish(label + ", baseline", share);
      ReleaseEach.forget(share, books.jdbi());
    }
    Lap lap = new Lap(stack);
    pause(false);
    books.awaitReleasedAndInvalidated(fen);
    double ours = lap.finish(label + ", Rebate", orders);
    books.check(model);
    return new Rates(ours, baseline);
  }

  private void pause(boolean paused) {
    new Books(books.jdbi()).transact(transaction -> Controls.pause(transaction, paused));
  }
}
