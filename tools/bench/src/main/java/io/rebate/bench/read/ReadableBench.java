package io.rebate.bench.read;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.math.Quantiles;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Lap;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.core.message.Invalidation;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import io.rebate.servers.Size;
import io.rebate.service.Kafka;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.TopicPartition;

/**
 * How soon a change can be read, while 2,000 events and 2,000 reads arrive each second. A probe
 * caches a new user's balance, sends an order for that user, and reads until the balance shows it.
 */
public final class ReadableBench {
  private static final int USERS = 100_000;
  private static final int READERS = 10_000;
  private static final int TICKS_PER_SECOND = 100;
  private static final int READS_PER_TICK = 20;
  private static final int TICKS_PER_PROBE = 5;
  private static final int SECONDS = 30;
  private static final long POLL_MILLIS = 4;

  /** Six JVMs share the machine, and need slack at first to compile their code. */
  private static final List<Integer> WARM_UP_SLOWDOWNS = List.of(8, 3, 2, 1, 1);

  private final Vertx vertx;
  private final Callbacks network;
  private final Http query;
  private final TaobaoLoad load;
  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<Long, Balance> probed = new HashMap<>();

  private record Probe(long userId, long sentAtMillis, long readAtMillis) {}

  private ReadableBench(Vertx vertx, LocalStack stack, TaobaoLoad load) {
    this.vertx = vertx;
    this.network = new Callbacks(vertx, stack, load, 0);
    this.query = new Http(vertx, stack, Part.QUERY_API);
    this.load = load;
  }

  public static List<Result> run(Scale scale) throws Exception {
    TaobaoLoad load = new TaobaoLoad(USERS, Story.Stage.PAID, Instant.now());
    Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    try (LocalStack stack = LocalStack.start(Plan.scratch().withSize(Size.FULL));
        BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
      return new ReadableBench(vertx, stack, load).measure(stack, books, scale.runs);
    } finally {
      vertx.close().await();
    }
  }

  private List<Result> measure(LocalStack stack, BenchBooks books, int runs) throws Exception {
    List<Double> fromCommit = new ArrayList<>();
    List<Double> fromCallback = new ArrayList<>();
    for (int run = 1 - WARM_UP_SLOWDOWNS.size(); run <= runs; run++) {
      Lap lap = new Lap(stack);
      List<Probe> probes =
          play(run > 0 ? 1 : WARM_UP_SLOWDOWNS.get(WARM_UP_SLOWDOWNS.size() - 1 + run), run > 0);
      lap.finish(
          "readable, " + (run > 0 ? "run " + run : "warm-up"),
          (long) probes.size() * TICKS_PER_PROBE * Callbacks.ROWS_PER_PAGE);
      Map<Long, Long> committed = commitTimes(stack);
      double commit =
          p99(
              "commit",
              probes.stream()
                  .map(p -> p.readAtMillis() - committed.getOrDefault(p.userId(), 0L))
                  .toList());
      double callback =
          p99("callback", probes.stream().map(p -> p.readAtMillis() - p.sentAtMillis()).toList());
      if (run > 0) {
        fromCommit.add(commit);
        fromCallback.add(callback);
      }
    }
    int orders = network.nextNumber();
    books.awaitBookedAndInvalidated(orders + probed.size());
    Iterable<Story> stories = Iterables.transform(ContiguousSet.closedOpen(0, orders), load::story);
    probed.putAll(new Model(load.setup()).balances(stories, Instant.now()));
    books.check(probed);
    return List.of(
        Result.of("commit-to-readable", "ms at p99", fromCommit, List.of()),
        Result.of("callback-to-readable", "ms at p99", fromCallback, List.of()));
  }

  /** Requests leave on a fixed schedule, however slowly they are answered. */
  private List<Probe> play(int slowdown, boolean measured) throws TimeoutException {
    int ticks = SECONDS * TICKS_PER_SECOND / slowdown;
    List<Buffer> pages = new ArrayList<>();
    while (pages.size() < ticks) {
      pages.add(network.page());
    }
    List<Future<Boolean>> reads = new ArrayList<>();
    List<Future<?>> callbacks = new ArrayList<>();
    List<Future<Probe>> probes = new ArrayList<>();
    long start = System.nanoTime();
    for (int tick = 0; tick < ticks; tick++) {
      LockSupport.parkNanos(
          start + tick * 1_000_000_000L * slowdown / TICKS_PER_SECOND - System.nanoTime());
      callbacks.add(network.send("taobao", pages.get(tick)));
      for (int i = 0; i < READS_PER_TICK; i++) {
        reads.add(query.get(somePath()).map(Http.Answer::isFresh));
      }
      if (tick % TICKS_PER_PROBE == 0) {
        probes.add(probe());
      }
    }
    Future.all(List.of(Future.all(callbacks), Future.all(reads), Future.all(probes)))
        .await(2, TimeUnit.MINUTES);
    long failed = reads.stream().filter(read -> !read.result()).count();
    checkState(!measured || failed * 100 < reads.size(), "%s reads were stale or refused", failed);
    return probes.stream().map(Future::result).toList();
  }

  /** Each tenfold range of user ids gets the same share of the reads. */
  private String somePath() {
    long user = (long) Math.pow(READERS, random.nextDouble());
    return "/v1/users/" + user + (random.nextBoolean() ? "/balance" : "/orders");
  }

  private Future<Probe> probe() {
    long user = USERS + 1L + probed.size();
    probed.put(user, new Balance(60, 0));
    String order =
        """
        {"orderId": "%1$d", "userId": "%1$d", "status": "paid", "paidFen": 1000, \
        "commissionFen": 100, "createdAt": "%2$s", "modifiedAt": "%2$s"}\
        """
            .formatted(user, load.at());
    String balance = "/v1/users/" + user + "/balance";
    return query
        .get(balance)
        .compose(cached -> {
          long sentAt = System.currentTimeMillis();
          return network
              .send("native", Buffer.buffer(order))
              .compose(accepted -> shown(balance, sentAt))
              .map(readAt -> new Probe(user, sentAt, readAt));
        });
  }

  /** It asks less often as it waits, or slow probes would add load until all were slow. */
  private Future<Long> shown(String balance, long sentAt) {
    long pause = POLL_MILLIS + (System.currentTimeMillis() - sentAt) / 20;
    return query
        .get(balance)
        .compose(answer ->
            answer.isFresh() && answer.body().toJsonObject().getLong("pendingFen") > 0
                ? Future.succeededFuture(System.currentTimeMillis())
                : vertx.timer(pause).compose(later -> shown(balance, sentAt)));
  }

  /** By user. The job stamps an invalidation's record as soon as its commit returns. */
  private static Map<Long, Long> commitTimes(LocalStack stack) {
    Kafka kafka = new Kafka(stack.settings().kafka());
    var feed = new TopicPartition(kafka.topics().invalidations(), 0);
    Map<Long, Long> times = new HashMap<>();
    try (var consumer = kafka.consumer("bench", Map.of("auto.offset.reset", "earliest"))) {
      consumer.assign(List.of(feed));
      long end = consumer.endOffsets(List.of(feed)).getOrDefault(feed, 0L);
      while (consumer.position(feed) < end) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          Invalidation.decode(record.value()).accounts().stream()
              .filter(account -> account.userId() > USERS)
              .forEach(account -> times.put(account.userId(), record.timestamp()));
        }
      }
    }
    return times;
  }

  private static double p99(String from, List<Long> millis) {
    Map<Integer, Double> at = Quantiles.percentiles().indexes(50, 99).compute(millis);
    System.err.printf(Locale.ROOT, "  %s to readable, ms by percentile: %s%n", from, at);
    return at.getOrDefault(99, Double.NaN);
  }
}
