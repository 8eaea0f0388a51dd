package io.rebate.e2e.drill;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.google.common.collect.Sets;
import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Story;
import io.rebate.cli.stack.Part;
import io.rebate.e2e.drill.Fault.Outcome;
import io.rebate.store.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** Faults of timing, in which every part keeps running. */
final class RaceFaults {
  private static final int DEADLOCKS = 3;
  private static final int SLOW_READERS = 4;

  /** Past the cache-writer's second delete, and within a node's patience with MySQL. */
  private static final Duration READER_PAUSE = Duration.ofMillis(900);

  private static final Duration HOLD_LEFT = Duration.ofSeconds(4);

  private RaceFaults() {}

  static List<Fault> all() {
    return List.of(
        new Fault(
            "deadlocks",
            Set.of(Part.MYSQL),
            Fault.BOOKING,
            (scene, random) -> deadlock(scene.rig())),
        new Fault(
            "slow-reader",
            Set.of(Part.QUERY_API),
            Sets.complementOf(Set.of(Part.FLINK)),
            (scene, random) -> slowReaders(scene)),
        new Fault(
            "input-stops",
            Set.of(Part.GATEWAY),
            Fault.BOOKING,
            (scene, random) -> stopInput(scene)));
  }

  /**
   * Takes a booking's locks the other way round: the accounts, then the controls row that each
   * booking shares from its start. MySQL rolls back the lighter side, so the drill carries ballast.
   */
  private static Outcome deadlock(Rig rig) {
    int before = ConnectionFaults.count(rig, Link.Event.DEADLOCK_VICTIM);
    try (Database own = rig.ownSchema(Duration.ofSeconds(20));
        Handle sql = own.jdbi().open()) {
      sql.execute(
          "CREATE TABLE IF NOT EXISTS ballast (id BIGINT AUTO_INCREMENT PRIMARY KEY, n BIGINT)");
      for (int i = 0; i < DEADLOCKS; i++) {
        sql.begin();
        try {
          sql.execute(
              "INSERT INTO ballast (n) SELECT 0 FROM rebate.accounts a, rebate.accounts b LIMIT 5000");
          var _ =
              sql.select("SELECT user_id FROM rebate.accounts ORDER BY user_id FOR UPDATE")
                  .mapTo(long.class)
                  .list();
          sleepUninterruptibly(Duration.ofMillis(500));
          sql.execute("UPDATE rebate.controls SET paused = paused");
        } catch (JdbiException _) {
          // Only the product's losses count.
        } finally {
          sql.rollback();
        }
        sleepUninterruptibly(Duration.ofMillis(300));
      }
    }
    int victims = ConnectionFaults.count(rig, Link.Event.DEADLOCK_VICTIM) - before;
    return Outcome.backNow(
        victims > 0, "MySQL rolled back %d of the product's transactions", victims);
  }

  /** A node reads a balance from MySQL, and gets the answer only after a change and its deletes. */
  private static Outcome slowReaders(Scene scene) {
    Relay relay = scene.rig().relay(Part.QUERY_API);
    Map<Long, CompletableFuture<Service.Answer>> reads = new HashMap<>();
    try {
      for (int i = 0; i < SLOW_READERS; i++) {
        long user = scene.expected().newUser();
        CompletableFuture<Boolean> held =
            relay.trap(request -> request.mentions(Long.toString(user)), Link::holdAnswers);
        reads.put(
            user,
            scene
                .readers()
                .read(scene.rig().queryNodes.get(i % 2), Api.path("users", user, "balance")));
        held.join();
      }
      reads.keySet().forEach(scene::giveOneFen);
      sleepUninterruptibly(READER_PAUSE);
      reads.values().removeIf(CompletableFuture::isDone);
    } finally {
      relay.eachLink(Link::releaseAnswers);
    }
    long overtaken =
        reads.values().stream()
            .map(CompletableFuture::join)
            .filter(answer -> answer.status() == 200 && answer.json().path("version").asLong() == 0)
            .count();
    return Outcome.backNow(
        overtaken > 0,
        "%d reads came back from MySQL with a value that had been deleted meanwhile",
        overtaken);
  }

  private static Outcome stopInput(Scene scene) {
    scene.crowd().hold(true);
    try {
      long dueNanos = System.nanoTime() + HOLD_LEFT.toNanos();
      List<Story> flock = scene.canaries().send(Instant.now().plus(HOLD_LEFT));
      boolean released = scene.canaries().awaitSettled(flock, Instant.now().plus(Rounds.PATIENCE));
      String evidence =
          String.format(
              Locale.ROOT,
              "%d holds were %s, with no input, %.1f s after they came due",
              flock.size(),
              released ? "seen released" : "booked late",
              Timeline.seconds(System.nanoTime() - dueNanos));
      return new Outcome(released, evidence, dueNanos);
    } finally {
      scene.crowd().hold(false);
    }
  }
}
