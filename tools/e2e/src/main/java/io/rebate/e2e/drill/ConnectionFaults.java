package io.rebate.e2e.drill;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.rebate.cli.sale.Api;
import io.rebate.cli.stack.Part;
import io.rebate.e2e.drill.Fault.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Connections to MySQL that fail at the worst moment, for the jobs and the gateway alike. */
final class ConnectionFaults {
  private static final ImmutableSet<Part> WRITERS = Sets.immutableEnumSet(Part.FLINK, Part.GATEWAY);

  private ConnectionFaults() {}

  static List<Fault> all() {
    return List.of(
        new Fault(
            "cut-mid-transaction", WRITERS, Fault.BOOKING, (scene, random) -> cut(scene.rig())),
        new Fault(
            "silent-mid-transaction",
            Set.of(Part.MYSQL),
            Fault.BOOKING,
            (scene, random) -> silence(scene.rig(), random)),
        new Fault(
            "lost-commit-answer",
            WRITERS,
            Fault.BOOKING,
            (scene, random) -> loseCommitAnswers(scene)));
  }

  private static Outcome cut(Rig rig) {
    long cut = sprung(trapWriters(rig, Link.Request::followsWrite, Link::cut));
    return Outcome.backNow(cut > 0, "%d transactions were cut after they had written", cut);
  }

  /**
   * The network goes dark as a transaction is about to commit, and no connection of that time ever
   * works again. Nobody tells MySQL, so the transaction keeps its locks.
   */
  private static Outcome silence(Rig rig, Random random) {
    List<CompletableFuture<Boolean>> traps =
        trapWriters(rig, Link.Request::commitsWrites, Link::silence);
    CompletableFuture.anyOf(traps.toArray(CompletableFuture<?>[]::new)).join();
    // The other writer may by now be waiting for the first one's locks.
    traps.forEach(trap -> trap.completeOnTimeout(false, 500, TimeUnit.MILLISECONDS));
    long orphans = sprung(traps);
    Duration outage = Fault.outage(random);
    rig.relays().forEach(Relay::blackOut);
    sleepUninterruptibly(outage);
    rig.relays().forEach(Relay::restore);
    return Outcome.backNow(
        orphans > 0,
        "%d transactions were left holding locks; dark for %.1f s",
        orphans,
        Timeline.seconds(outage.toNanos()));
  }

  /**
   * The sender never tells Kafka of such a commit, and its repeat changes nothing. One of them is
   * for a user whose balance is cached and never changes again, so only the outbox can save it.
   */
  private static Outcome loseCommitAnswers(Scene scene) {
    Rig rig = scene.rig();
    int before = count(rig, Link.Event.COMMIT_UNANSWERED);
    long user = scene.expected().newUser();
    CompletableFuture.anyOf(
            rig.queryNodes.stream()
                .map(node -> scene.readers().read(node, Api.path("users", user, "balance")))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    CompletableFuture<Boolean> gift =
        rig.relay(Part.GATEWAY)
            .trap(request -> request.mentions(Long.toString(user)), Link::loseAnswer);
    scene.giveOneFen(user);
    long trapped =
        sprung(List.of(gift))
            + sprung(trapWriters(rig, Link.Request::commitsWrites, Link::loseAnswer));
    for (int i = 0; i < 20 && count(rig, Link.Event.COMMIT_UNANSWERED) - before < trapped; i++) {
      sleepUninterruptibly(Duration.ofMillis(50));
    }
    int lost = count(rig, Link.Event.COMMIT_UNANSWERED) - before;
    return Outcome.backNow(
        lost > 0, "MySQL confirmed %d commits that their senders never heard of", lost);
  }

  static int count(Rig rig, Link.Event event) {
    return WRITERS.stream().mapToInt(part -> rig.relay(part).count(event)).sum();
  }

  /** One booking, which restarts its job, and three of the gateway's transactions. */
  private static List<CompletableFuture<Boolean>> trapWriters(
      Rig rig, Predicate<Link.Request> bait, Consumer<Link> action) {
    return Stream.of(Part.FLINK, Part.GATEWAY, Part.GATEWAY, Part.GATEWAY)
        .map(part -> rig.relay(part).trap(bait, action))
        .toList();
  }

  private static long sprung(List<CompletableFuture<Boolean>> traps) {
    return traps.stream().filter(CompletableFuture::join).count();
  }
}
