package io.rebate.query;

import static io.rebate.query.Rig.APP_KEY;
import static io.rebate.query.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.rebate.core.order.Facts;
import io.rebate.query.Node.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * Bookings and reads that go on while something breaks, with every answer judged. Each round of
 * bookings gives each of its users one more order, so a balance tells which round it is from.
 */
final class Traffic implements AutoCloseable {
  private static final int USERS = 40;
  private static final long PROMISE_MILLIS = 2_000;
  private static final AtomicLong FIRST_USERS = new AtomicLong();

  final AtomicInteger answers = new AtomicInteger();
  final AtomicInteger staleAnswers = new AtomicInteger();

  private final Rig rig;
  private final long firstUser = FIRST_USERS.addAndGet(1_000);
  private final long startedAtMillis = System.currentTimeMillis();
  private final double readsBefore;
  private final ConcurrentSkipListMap<Long, Integer> roundsByCommitTime =
      new ConcurrentSkipListMap<>();
  private final Queue<String> breaches = new ConcurrentLinkedQueue<>();
  private final List<CompletableFuture<Void>> workers;
  private volatile int rounds;
  private volatile boolean stopping;

  Traffic(Rig rig) {
    this.rig = rig;
    this.readsBefore = rig.metric("rebate_mysql_reads_total");
    roundsByCommitTime.put(0L, 0);
    this.workers = List.of(repeat(this::book), repeat(this::read));
    eventually(() -> answers.get() > 200 && rounds > 0);
  }

  LongStream users() {
    return LongStream.range(firstUser, firstUser + USERS);
  }

  /** Lets it run until an answer from before this call would break the promise. */
  void outlastThePromise() {
    long until = System.currentTimeMillis() + PROMISE_MILLIS + 700;
    eventually(() -> roundsByCommitTime.lastKey() > until);
  }

  /** Stops, checks the promises, and sees the caches back in use by themselves. */
  @Override
  public void close() {
    stopping = true;
    workers.forEach(CompletableFuture::join);
    assertThat(breaches).isEmpty();
    double seconds = (System.currentTimeMillis() - startedAtMillis) / 1000.0;
    assertThat(rig.metric("rebate_mysql_reads_total") - readsBefore)
        .isLessThanOrEqualTo(2 * rig.settings.query().mysqlReadsPerSecond() * (seconds + 1));

    rig.awaitQuiet();
    var unread = new AtomicLong(firstUser + USERS);
    eventually(() -> {
      String path = balance(unread.incrementAndGet() << 20);
      return rig.a.get(path).status() == 200
          && "redis".equals(rig.b.get(path).tier())
          && "local".equals(rig.b.get(path).tier());
    });
    for (Node node : rig.nodes()) {
      eventually(() -> isCurrent(node.get(balance(firstUser))));
    }
  }

  private boolean isCurrent(Reply reply) {
    return reply.status() == 200 && !reply.isStale() && reply.number("pendingFen") == 600L * rounds;
  }

  private CompletableFuture<Void> repeat(Runnable work) {
    return CompletableFuture.runAsync(
        () -> {
          while (!stopping) {
            work.run();
          }
        },
        task -> new Thread(task).start());
  }

  private void book() {
    List<Facts> orders = users().mapToObj(user -> Rig.paid(user + "-" + rounds, user)).toList();
    rig.commit(transaction -> transaction.book(orders));
    int round = rounds + 1;
    rounds = round;
    roundsByCommitTime.put(System.currentTimeMillis(), round);
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
  }

  private void read() {
    Node.flood(
        2 * USERS,
        i -> {
          int due =
              roundsByCommitTime.floorEntry(System.currentTimeMillis() - PROMISE_MILLIS).getValue();
          return rig.nodes()
              .get(i % 2)
              .askAs(APP_KEY, balance(firstUser + i / 2))
              .whenComplete((reply, failure) -> judge(reply, due));
        },
        reply -> answers.incrementAndGet());
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
  }

  private void judge(Reply reply, int dueRound) {
    if (reply.status() != 200) {
      if (reply.status() != 503 || !reply.headers().contains("Retry-After")) {
        breaches.add(reply.toString());
      }
    } else if (reply.isStale()) {
      staleAnswers.incrementAndGet();
    } else if (reply.number("pendingFen") < 600L * dueRound) {
      breaches.add("round " + dueRound + " is over 2 s old, but: " + reply);
    }
  }

  private static String balance(long userId) {
    return "/v1/users/" + userId + "/balance";
  }
}
