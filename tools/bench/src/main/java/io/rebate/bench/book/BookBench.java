package io.rebate.bench.book;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.flink.Job;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.service.Kafka;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Full-size Taobao rows of bound users, each sent twice: from Kafka until committed and
 * invalidated. In each round Rebate goes first, then the baselines that were asked for. Rounds
 * before 1 warm up.
 */
public final class BookBench {
  private static final String PER_ORDER = "book";
  private static final String STOCK = "book-flink";
  private static final String BARE = "book-limit";
  private static final String REBATE = "Rebate";
  public static final List<String> NAMES = List.of(PER_ORDER, STOCK, BARE);

  /** On two cores, Flink is still compiling a job's code after two rounds. */
  private static final int FIRST_WARM_UP = -2;

  private static final List<String> ON_FLINK = List.of(REBATE, STOCK);

  private BookBench() {}

  public static List<Result> run(Scale scale) throws Exception {
    TaobaoLoad load = new TaobaoLoad(scale.users(), Story.Stage.PAID, Instant.now());
    try (LocalStack stack = LocalStack.start(BenchBooks.plan(Job.ORDERS));
        BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup());
        var perOrder = new TransactionPerOrder(stack)) {
      Map<String, Side> sides = new LinkedHashMap<>();
      sides.put(REBATE, rebate(stack, books));
      if (scale.compares(BARE)) {
        sides.put(BARE, new BareBatches(books.jdbi()));
      }
      if (scale.compares(STOCK)) {
        sides.put(STOCK, new StockFlink(stack, books));
      }
      if (scale.compares(PER_ORDER)) {
        sides.put(PER_ORDER, perOrder);
      }
      ListMultimap<String, Double> rates = ArrayListMultimap.create();
      for (int run = FIRST_WARM_UP; run <= scale.runs; run++) {
        Round round = Round.of(load, (run - FIRST_WARM_UP) * scale.orders, scale.orders);
        for (String name : sides.keySet()) {
          if (run < 0 && !ON_FLINK.contains(name)) {
            continue;
          }
          if (run == 0 && name.equals(PER_ORDER)) {
            perOrder.tune(load, scale.trialOrders(), books);
            continue;
          }
          String label = "book, " + Scale.label(run) + ", " + name;
          double rate = sides.get(name).measure(label, round, stack, books);
          if (run > 0) {
            rates.put(name, rate);
          }
        }
      }
      return NAMES.stream()
          .filter(scale.names::contains)
          .map(name -> Result.of(name, "orders/s", rates.get(REBATE), rates.get(name)))
          .toList();
    }
  }

  private static Side rebate(LocalStack stack, BenchBooks books) {
    String topic = new Kafka(stack.settings().kafka()).topics().orders("taobao");
    return round ->
        new Backlog(
            stack.settings(),
            topic,
            round.rows(),
            () -> books.awaitBookedAndInvalidated(round.orders()));
  }
}
