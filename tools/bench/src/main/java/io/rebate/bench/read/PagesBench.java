package io.rebate.bench.read;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ContiguousSet;
import com.google.common.math.Quantiles;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.servers.Size;
import io.rebate.store.booking.Books;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a page of orders costs a user with very many, beside the same for a user with 400. All come
 * from MySQL: the deep ones lie past what Redis holds, and the first is asked for just after a
 * change.
 */
public final class PagesBench {
  private static final long LARGE_USER = 1;
  private static final long SMALL_USER = 2;
  private static final int SAMPLES = 300;

  private final Http query;
  private final BenchBooks books;

  private interface Sample {
    double millis(long user);
  }

  private PagesBench(Http query, BenchBooks books) {
    this.query = query;
    this.books = books;
  }

  public static List<Result> run(Scale scale) throws Exception {
    Plan plan =
        Plan.scratch()
            .withSize(Size.FULL)
            .without(Part.GATEWAY, Part.FLINK)
            .withVariables(Map.of("REBATE_QUERY_MYSQL_READS_PER_KEY_PER_SECOND", "5000"));
    TaobaoLoad load = new TaobaoLoad(1, Story.Stage.PAID, Instant.now());
    Vertx vertx = Vertx.vertx();
    try (LocalStack stack = LocalStack.start(plan);
        BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
      books.book(load, ContiguousSet.closedOpen(0, scale.orders));
      new Books(books.jdbi())
          .book(
              ContiguousSet.closedOpen(scale.orders, scale.orders + 400).stream()
                  .map(number -> BenchBooks.event(load.row(number)))
                  .map(e ->
                      new Facts(
                          e.key(), e.snapshot(), new Attribution(SMALL_USER, List.of()), List.of()))
                  .toList());
      books.awaitInvalidated();
      PagesBench bench = new PagesBench(new Http(vertx, stack, Part.QUERY_API), books);
      String large = bench.pathOfPage(LARGE_USER, Math.min(1000, scale.orders / 20));
      String small = bench.pathOfPage(SMALL_USER, 15);
      return List.of(
          compare("first-page", bench::firstPage, scale.runs),
          compare("deep-page", user -> bench.time(user == LARGE_USER ? large : small), scale.runs));
    } finally {
      vertx.close().await();
    }
  }

  /** The small user is the baseline. The two take turns, and a first run warms up. */
  private static Result compare(String name, Sample sample, int runs) {
    List<Double> large = new ArrayList<>();
    List<Double> small = new ArrayList<>();
    for (int run = 0; run <= runs; run++) {
      double[] largeMillis = new double[SAMPLES];
      double[] smallMillis = new double[SAMPLES];
      for (int i = 0; i < SAMPLES; i++) {
        largeMillis[i] = sample.millis(LARGE_USER);
        smallMillis[i] = sample.millis(SMALL_USER);
      }
      if (run > 0) {
        large.add(Quantiles.median().compute(largeMillis));
        small.add(Quantiles.median().compute(smallMillis));
      }
    }
    return Result.of(name, "ms", large, small);
  }

  private double firstPage(long user) {
    long version =
        books
            .jdbi()
            .withHandle(sql -> {
              sql.execute("UPDATE accounts SET version = version + 1 WHERE user_id = ?", user);
              return sql.select("SELECT version FROM accounts WHERE user_id = ?", user)
                  .mapTo(long.class)
                  .one();
            });
    return time("/v1/users/" + user + "/orders?minVersion=" + version);
  }

  private String pathOfPage(long user, int page) {
    String first = "/v1/users/" + user + "/orders";
    String path = first;
    for (int i = 1; i < page; i++) {
      path = first + "?cursor=" + fullPage(query.get(path).await()).getString("next");
    }
    return path;
  }

  private double time(String path) {
    long start = System.nanoTime();
    Http.Answer answer = query.get(path).await();
    double millis = (System.nanoTime() - start) / 1e6;
    fullPage(answer);
    return millis;
  }

  private static JsonObject fullPage(Http.Answer answer) {
    JsonObject page = answer.body().toJsonObject();
    checkState(answer.isFresh() && page.getJsonArray("items").size() == 20, "not a page: %s", page);
    return page;
  }
}
