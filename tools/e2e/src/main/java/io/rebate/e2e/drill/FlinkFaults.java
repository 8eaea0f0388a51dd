package io.rebate.e2e.drill;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import io.rebate.cli.flink.FlinkCluster;
import io.rebate.cli.flink.Job;
import io.rebate.cli.flink.Launch;
import io.rebate.cli.sale.Story;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.e2e.drill.Fault.Outcome;
import io.rebate.servers.Home;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** The ways in which the orders job forgets, or is told things again. */
final class FlinkFaults {
  static final String REPLAY = "topics-replayed";

  private static final Duration SHORT_MEMORY = Duration.ofSeconds(1);
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private FlinkFaults() {}

  static List<Fault> all() {
    Set<Part> flink = Set.of(Part.FLINK);
    return List.of(
        new Fault(
            "flink-state-deleted", flink, Set.of(), (scene, random) -> deleteState(scene.rig())),
        new Fault(REPLAY, flink, Set.of(Part.KAFKA, Part.MYSQL), (scene, random) -> replay(scene)),
        new Fault("dedupe-expired", flink, Fault.BOOKING, (scene, random) -> expireDedupe(scene)),
        new Fault(
            "crash-at-checkpoint",
            flink,
            Fault.BOOKING,
            (scene, random) -> crashAtCheckpoint(scene.rig())));
  }

  private static Outcome deleteState(Rig rig) {
    rig.stack.wipeFlinkState();
    rig.stack.start(Part.FLINK);
    String job = rig.stack.flink().active(Job.ORDERS).orElseThrow().id();
    JsonNode restored =
        rig.flink.get("/jobs/" + job + "/checkpoints").json().at("/latest/restored");
    return Outcome.backNow(
        !restored.isObject(),
        "the orders job restored %s",
        restored.isObject() ? "a checkpoint" : "nothing");
  }

  /** As {@code rebate jobs replay} does. */
  private static Outcome replay(Scene scene) {
    FlinkCluster flink = scene.rig().stack.flink();
    Launch launch = flink.launchOf(flink.active(Job.ORDERS).orElseThrow());
    // So that the committed offsets are past the order, and only a replay can bring it back.
    flink.checkpoint(Job.ORDERS);
    CompletableFuture<Boolean> again = reachesMySql(scene, scene.canaries().first());
    scene.rig().stack.rollout().replay(Instant.EPOCH, () -> launch);
    long backNanos = System.nanoTime();
    return outcome(again.join(), "the drill's first order reached MySQL again", backNanos);
  }

  /** As {@code rebate jobs upgrade --dedupe-for PT1S} does. It lasts until Flink next starts. */
  private static Outcome expireDedupe(Scene scene) {
    Story old = scene.canaries().first();
    Map<String, String> forgetful = Map.of("dedupe-for", SHORT_MEMORY.toString());
    LocalStack stack = scene.rig().stack;
    stack
        .rollout()
        .replace(
            launch -> launch.withArguments(forgetful),
            () -> stack.flink().upload(Home.jobsJar()),
            null);
    long backNanos = System.nanoTime();
    CompletableFuture<Boolean> again = reachesMySql(scene, old);
    Feeder.deliver(scene.rig().gateway, List.of(old));
    return outcome(again.join(), "a repeat got past the filter to MySQL", backNanos);
  }

  /**
   * A barrier queues up behind some events, and the transaction that would book them never gets
   * through. If the checkpoint completes all the same, the restart skips them.
   */
  private static Outcome crashAtCheckpoint(Rig rig) {
    Relay relay = rig.relay(Part.FLINK);
    int before = relay.count(Link.Event.COMMIT_SWALLOWED);
    relay.eachLink(Link::holdAnswers);
    sleepUninterruptibly(Duration.ofMillis(700));
    String job = rig.stack.flink().active(Job.ORDERS).orElseThrow().id();
    boolean begun = rig.flink.post("/jobs/" + job + "/checkpoints", Map.of()).status() == 202;
    sleepUninterruptibly(Duration.ofMillis(700));
    relay.eachLink(Link::silenceAfterNextCommit);
    relay.eachLink(Link::releaseAnswers);
    sleepUninterruptibly(Duration.ofSeconds(3));
    relay.eachLink(Link::cut);
    int stuck = relay.count(Link.Event.COMMIT_SWALLOWED) - before;
    return Outcome.backNow(
        begun && stuck > 0, "%d bookings hung during a checkpoint, and were cut", stuck);
  }

  /** The wait for evidence that never came is not the system's time. */
  private static Outcome outcome(boolean bit, String evidence, long backNanos) {
    return bit
        ? new Outcome(true, evidence, backNanos)
        : Outcome.backNow(false, "no repeat reached MySQL");
  }

  private static CompletableFuture<Boolean> reachesMySql(Scene scene, Story order) {
    return scene
        .rig()
        .relay(Part.FLINK)
        .trap(request -> request.mentions(order.orderId()), link -> {}, LIMIT);
  }
}
