package io.rebate.e2e.drill;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Story;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jdbi.v3.core.JdbiException;

/**
 * Reads from both query nodes: at random, which fills the caches, and just over 2 s after each
 * change to a view that has been read, which is when a lost invalidation first counts.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Answers go to the judge, and failures to the rig.
final class Readers {
  private static final Duration BETWEEN_READS = Duration.ofMillis(20);
  private static final Duration BETWEEN_POLLS = Duration.ofMillis(100);
  private static final Duration PROBE_AFTER = ReadJudge.PROMISE.plusMillis(5);
  private static final int ORDERS_PER_WAVE = 100;

  /** Random reads of a frozen node stop here. */
  private static final int MOST_IN_FLIGHT = 64;

  private static final ImmutableList<String> USER_VIEWS =
      ImmutableList.of(
          "balance",
          "balance",
          "balance",
          "balance",
          "ledger",
          "withdrawals",
          "orders",
          "orders?limit=30");

  private final Rig rig;
  private final Script script;
  private final IntSupplier wave;
  private final Random random;
  private final Witness witness;
  private final ReadJudge judge = new ReadJudge();
  private final ScheduledExecutorService reads = Executors.newSingleThreadScheduledExecutor();
  private final ScheduledExecutorService polls = Executors.newSingleThreadScheduledExecutor();
  private final Queue<Reading> unjudged = new ConcurrentLinkedQueue<>();
  private final Set<String> everRead = ConcurrentHashMap.newKeySet();
  private final Set<String> awaitingProbe = ConcurrentHashMap.newKeySet();
  private final Multiset<Service> inFlight = ConcurrentHashMultiset.create();
  private final Map<Integer, List<String>> ordersByWave = new HashMap<>();
  private final AtomicInteger refused = new AtomicInteger();
  private final AtomicInteger marked = new AtomicInteger();

  Readers(Rig rig, Script script, IntSupplier wave) {
    this.rig = rig;
    this.script = script;
    this.wave = wave;
    random = new Random(script.seed());
    witness = new Witness(rig, Collections.max(script.watchedUsers()));
  }

  void start() {
    reads.scheduleWithFixedDelay(this::readAtRandom, 0, BETWEEN_READS.toMillis(), MILLISECONDS);
    polls.scheduleWithFixedDelay(this::poll, 0, BETWEEN_POLLS.toMillis(), MILLISECONDS);
  }

  /** One attempt. Its answer is judged, so the witness must be watching its user. */
  CompletableFuture<Service.Answer> read(Service node, String path) {
    everRead.add(Reading.view(path));
    inFlight.add(node);
    long sentNanos = System.nanoTime();
    return node.ask(path)
        .whenComplete((answer, never) -> {
          inFlight.remove(node);
          try {
            keep(node, path, sentNanos, answer);
          } catch (RuntimeException e) {
            rig.surprise(node.name() + " answered " + path + " wrongly: " + e);
          }
        });
  }

  /** What readers have noticed since the last call. */
  String troubles() {
    return "%d reads marked stale, %d failed".formatted(marked.getAndSet(0), refused.getAndSet(0));
  }

  /** Waits for the probes of the last changes, and stops. */
  Check finish() {
    sleepUninterruptibly(PROBE_AFTER.plusMillis(300));
    reads.shutdownNow();
    CompletableFuture<Check> verdict =
        CompletableFuture.supplyAsync(
            () -> {
              if (!poll()) {
                rig.surprise("the witness's last poll failed, so some reads were not judged");
              }
              return judge.verdict(rig.queryNodes.stream().map(Service::name).toList());
            },
            polls);
    polls.shutdown();
    return verdict.join();
  }

  private void keep(Service node, String path, long sentNanos, Service.Answer answer) {
    if (!answer.isFinal()) {
      refused.incrementAndGet();
      return;
    }
    answer.require(answer.status() == 404 && path.startsWith("/v1/orders/") ? 404 : 200);
    marked.addAndGet(answer.isMarkedStale() ? 1 : 0);
    unjudged.add(Reading.of(node.name(), path, sentNanos, answer));
  }

  private void readAtRandom() {
    Service node = any(rig.queryNodes);
    List<String> orders = ordersByWave.computeIfAbsent(wave.getAsInt(), this::watchedOrders);
    if (inFlight.count(node) < MOST_IN_FLIGHT) {
      read(
          node,
          random.nextInt(5) < 2 && !orders.isEmpty()
              ? any(orders)
              : Api.path("users", any(script.watchedUsers())) + "/" + any(USER_VIEWS));
    }
  }

  private List<String> watchedOrders(int index) {
    Set<Long> watched = new HashSet<>(script.watchedUsers());
    return script.waves().get(index).stream()
        .filter(story -> watched.contains(script.owner(story)))
        .limit(ORDERS_PER_WAVE)
        .map(Readers::path)
        .toList();
  }

  static String path(Story story) {
    return Api.path("orders", story.source().network(), story.orderId());
  }

  /** Returns whether all the answers so far have been judged. */
  private boolean poll() {
    int answeredBefore = unjudged.size();
    try {
      witness.take(changes -> {
        long nowNanos = System.nanoTime();
        for (Witness.Change change : changes) {
          judge.learn(change, nowNanos);
          probeLater(change.view());
        }
        for (int i = 0; i < answeredBefore; i++) {
          judge.judge(unjudged.remove());
        }
      });
      return true;
    } catch (JdbiException _) {
      // The changes keep until the next poll.
    } catch (RuntimeException e) {
      rig.surprise("the judge of reads failed: " + e);
    }
    return false;
  }

  private void probeLater(String view) {
    if (everRead.contains(view) && !reads.isShutdown() && awaitingProbe.add(view)) {
      reads.schedule(
          () -> {
            awaitingProbe.remove(view);
            rig.queryNodes.forEach(node -> read(node, view));
          },
          PROBE_AFTER.toMillis(),
          MILLISECONDS);
    }
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
