package io.rebate.bench.read;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Clients;
import io.rebate.bench.Lap;
import io.rebate.bench.Result;
import io.rebate.bench.Scale;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.servers.Size;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/** Balances, orders and first pages out of one tier: how many a second, and how soon. */
public final class ReadBench {
  public static final List<String> NAMES = Stream.of(Tier.values()).map(Tier::benchmark).toList();

  private static final int USERS = 10_000;
  private static final int ORDERS = 300_000;
  private static final Duration LAP = Duration.ofSeconds(2);
  private static final int LAPS_IN_A_RUN = 4;
  private static final Duration PACED = Duration.ofSeconds(6);
  private static final Duration UNTIL_DONE = Duration.ofHours(1);

  private static final Duration FIRST_WARM_UP = Duration.ofSeconds(30);
  private static final Duration LATER_WARM_UP = Duration.ofSeconds(8);
  private static final Duration TRIAL = Duration.ofSeconds(2);
  private static final double STILL_WARMING = 1.05;

  /**
   * One alone would be nearly always busy, and keep a fast server waiting. It divides the clients.
   */
  private static final int LOAD_THREADS =
      Integer.highestOneBit(Math.min(128, Runtime.getRuntime().availableProcessors()));

  private final LocalStack stack;
  private final Readers readers;
  private final Answers answers;

  private ReadBench(LocalStack stack, TaobaoLoad load) {
    this.stack = stack;
    this.readers = new Readers(stack, load, ORDERS, USERS);
    this.answers = new Answers(readers, load);
  }

  public static List<Result> run(Scale scale) throws Exception {
    Map<Boolean, List<Tier>> tiers =
        Stream.of(Tier.values())
            .filter(tier -> scale.names.contains(tier.benchmark()))
            .collect(groupingBy(tier -> tier == Tier.REDIS, TreeMap::new, toList()));
    Plan plan =
        Plan.scratch().withSize(Size.FULL).without(Part.GATEWAY, Part.FLINK, Part.QUERY_API);
    TaobaoLoad load = new TaobaoLoad(USERS, Story.Stage.PAID, Instant.now());
    try (LocalStack stack = LocalStack.start(plan);
        BenchBooks books = new BenchBooks(stack.settings().mysql().url(), load.setup())) {
      books.book(load, ContiguousSet.closedOpen(0, ORDERS));
      books.awaitInvalidated();
      ReadBench bench = new ReadBench(stack, load);
      List<Result> results = new ArrayList<>();
      // Only a small local tier needs other processes, which must warm up again.
      for (List<Tier> group : tiers.values()) {
        try (Side ours = new RebateSide(stack, books, group.getFirst());
            Side baseline = new JetCacheSide(stack, scale, group.getFirst());
            Side bare = new BareSide(stack, ours)) {
          for (Tier tier : group) {
            results.addAll(bench.compare(tier, ours, baseline, bare, scale));
          }
        }
      }
      return results;
    }
  }

  /** The sides take turns, so that a slow minute of the machine's falls on both. */
  private List<Result> compare(Tier tier, Side ours, Side baseline, Side bare, Scale scale)
      throws Exception {
    List<Side> sides =
        scale.noBaseline
            ? List.of(ours)
            : tier == Tier.LOCAL ? List.of(ours, baseline, bare) : List.of(ours, baseline);
    for (Side side : sides) {
      Duration gently = side.isRunning() ? LATER_WARM_UP : FIRST_WARM_UP;
      side.launch();
      side.awaitReady();
      warmUp(tier, side, gently);
    }
    ListMultimap<Side, Double> rates = ArrayListMultimap.create();
    ListMultimap<Side, Double> latencies = ArrayListMultimap.create();
    for (int run = 1; run <= scale.runs; run++) {
      ListMultimap<Side, Double> laps = ArrayListMultimap.create();
      for (int lap = 0; lap < (tier == Tier.COLD ? 1 : LAPS_IN_A_RUN); lap++) {
        for (Side side : sides) {
          laps.put(side, rate(tier, side, Scale.label(run), lap(tier)));
        }
      }
      for (Side side : sides) {
        rates.put(side, Stats.meanOf(laps.get(side)));
        latencies.put(side, p99Millis(tier, side));
      }
    }
    String name = tier.benchmark();
    List<Result> results = new ArrayList<>();
    results.add(Result.of(name, "reads/s", rates.get(ours), rates.get(baseline)));
    results.add(Result.of(name + "-p99", "ms", latencies.get(ours), latencies.get(baseline)));
    if (sides.contains(bare)) {
      results.add(Result.of(name + "-limit", "reads/s", rates.get(ours), rates.get(bare)));
    }
    return results;
  }

  /**
   * Flat out, a server's threads would starve its compiler for minutes, so two clients go first.
   * Then each set-up gets a trial, and the best runs laps until they stop getting faster.
   */
  private void warmUp(Tier tier, Side side, Duration gently) throws Exception {
    if (tier != Tier.COLD) {
      ask(side, tier.clients, readers.eachOnce().iterator(), UNTIL_DONE);
    }
    List<String> tunings = side.tunings(tier);
    for (String tuning : tunings) {
      side.tune(tuning);
      ask(side, 2, questions(tier, side, 1).getFirst(), gently.dividedBy(tunings.size()));
    }
    TreeMap<Double, String> trials = new TreeMap<>();
    for (String tuning : tunings) {
      side.tune(tuning);
      trials.put(rate(tier, side, "trial " + tuning, TRIAL), tuning);
    }
    side.tune(trials.lastEntry().getValue());
    double last = trials.lastKey();
    double rate = rate(tier, side, Scale.label(0), lap(tier));
    while (rate > STILL_WARMING * last) {
      last = rate;
      rate = rate(tier, side, Scale.label(0), lap(tier));
    }
  }

  private static Duration lap(Tier tier) {
    return tier == Tier.COLD ? UNTIL_DONE : LAP;
  }

  private void ask(Side side, int clients, Iterator<Question> questions, Duration longest)
      throws Exception {
    Crowd.Judge check = (question, dueNanos, reply) -> answers.check(question, reply);
    try (Crowd crowd = new Crowd(side.port(), clients, check)) {
      crowd.flatOut(questions, longest);
    }
  }

  private double rate(Tier tier, Side side, String label, Duration longest) throws Exception {
    Share share = new Share(tier);
    try (Closer crowds = Closer.create()) {
      List<Callable<Integer>> threads = new ArrayList<>();
      for (Iterator<Question> questions : questions(tier, side, LOAD_THREADS)) {
        Crowd crowd = crowds.register(new Crowd(side.port(), tier.clients / LOAD_THREADS, share));
        threads.add(() -> crowd.flatOut(questions, longest));
      }
      Lap lap = new Lap(stack, side);
      int reads = Clients.together(threads).stream().mapToInt(Integer::intValue).sum();
      return lap.finish(
          "%s, %s, %s, %s".formatted(tier.benchmark(), label, side.name(), share.checked(reads)),
          reads);
    }
  }

  private double p99Millis(Tier tier, Side side) throws Exception {
    Iterator<Question> questions = questions(tier, side, 1).getFirst();
    Share share = new Share(tier);
    DoubleStream.Builder millis = DoubleStream.builder();
    Crowd.Judge timed =
        (question, dueNanos, reply) -> {
          millis.add((System.nanoTime() - dueNanos) / 1e6);
          share.see(question, dueNanos, reply);
        };
    try (Crowd crowd = new Crowd(side.port(), tier.clients, timed)) {
      String served = share.checked(crowd.paced(questions, tier.arrivalsPerSecond, PACED));
      Map<Integer, Double> at =
          Quantiles.percentiles().indexes(50, 99, 100).compute(millis.build().toArray());
      System.err.printf(
          Locale.ROOT,
          "  at %,d a second, %s: median %.2f ms, p99 %.2f, longest %.1f%n",
          tier.arrivalsPerSecond,
          served,
          at.get(50),
          at.get(99),
          at.get(100));
      return at.getOrDefault(99, Double.NaN);
    }
  }

  /** For each thread of the load. Caches stay cold only while nothing is asked twice. */
  private List<Iterator<Question>> questions(Tier tier, Side side, int threads) throws Exception {
    if (tier != Tier.COLD) {
      return Stream.generate(readers::skewed).limit(threads).toList();
    }
    side.emptyLocalTier();
    try (Jedis redis = Clients.redis(stack)) {
      redis.flushAll();
    }
    readers.signIn();
    List<Question> all = readers.eachOnce();
    return Lists.partition(all, Math.ceilDiv(all.size(), threads)).stream()
        .map(List::iterator)
        .toList();
  }

  /** Checks each answer, and that the tier gave enough of them. */
  private final class Share implements Crowd.Judge {
    private final Tier tier;
    private final LongAdder fromTier = new LongAdder();

    Share(Tier tier) {
      this.tier = tier;
    }

    @Override
    public void see(Question question, long dueNanos, Reply reply) {
      answers.check(question, reply);
      fromTier.add(reply.tier == tier.source.charAt(0) ? 1 : 0);
    }

    String checked(int reads) {
      String share =
          String.format(Locale.ROOT, "%.1f%% %s", 100.0 * fromTier.sum() / reads, tier.source);
      checkState(fromTier.sum() >= tier.leastShare * reads, "the answers were only %s", share);
      return share;
    }
  }
}
