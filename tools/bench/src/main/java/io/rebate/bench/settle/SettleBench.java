package io.rebate.bench.settle;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Clients;
import io.rebate.bench.Lap;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.bench.Threads;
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
  private Map<Long, Balance> model = Map.of();
  private long fenLeft;
  private int threads;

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
      bench.warmUp();
      List<Rates> runs = new ArrayList<>();
      for (int run = 1; run <= scale.runs; run++) {
        runs.add(bench.round(run, 2 * scale.orders));
      }
      List<Double> ours = runs.stream().map(Rates::ours).toList();
      List<Double> baseline = runs.stream().map(Rates::baseline).filter(rate -> rate > 0).toList();
      return List.of(Result.of("settle", "orders/s", ours, baseline));
    }
  }

  private void warmUp() throws Exception {
    int trial = scale.compares("settle") ? scale.trialOrders() : 0;
    fill(scale.orders + Threads.ordersOfAll(trial));
    if (trial > 0) {
      threads = Threads.best((label, count) -> releaseEach("settle, " + label, trial, count));
    }
    releaseTheRest("settle, warm-up", scale.orders);
  }

  private Rates round(int run, int orders) throws Exception {
    String label = "settle, " + Scale.label(run);
    int share = scale.compares("settle") ? Math.min(scale.baselineOrders, orders / 10) : 0;
    fill(orders + share);
    double baseline = share > 0 ? releaseEach(label + ", baseline", share, threads) : 0;
    return new Rates(releaseTheRest(label + ", Rebate", orders), baseline);
  }

  private void fill(int orders) throws InterruptedException {
    ContiguousSet<Integer> numbers = ContiguousSet.closedOpen(0, orders);
    model =
        new Model(load.setup()).balances(Iterables.transform(numbers, load::story), Instant.now());
    fenLeft = model.values().stream().mapToLong(Balance::availableFen).sum();
    books.empty();
    pause(true);
    books.book(load, numbers);
    books.awaitInvalidated();
    Clients.refillRedis(stack);
    books.awaitRest();
  }

  private double releaseEach(String label, int orders, int count) throws Exception {
    Lap lap = new Lap(stack);
    fenLeft -= ReleaseEach.first(orders, stack, books.jdbi(), count);
    double rate = lap.finish(label, orders);
    ReleaseEach.forget(orders, books.jdbi());
    return rate;
  }

  private double releaseTheRest(String label, int orders) throws InterruptedException {
    Lap lap = new Lap(stack);
    pause(false);
    books.awaitReleasedAndInvalidated(fenLeft);
    double rate = lap.finish(label, orders);
    books.check(model);
    return rate;
  }

  private void pause(boolean paused) {
    new Books(books.jdbi()).transact(transaction -> Controls.pause(transaction, paused));
  }
}
