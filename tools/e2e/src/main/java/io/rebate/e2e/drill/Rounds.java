package io.rebate.e2e.drill;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import com.google.common.util.concurrent.Futures;
import io.rebate.e2e.drill.Fault.Outcome;
import io.rebate.e2e.drill.Schedule.Blow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Inflicts each round's faults, and times the recovery from when the last of its parts is back. */
final class Rounds {
  static final Duration PROMISE = Duration.ofSeconds(30);
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Lets the caches fill, so that the next fault has something to leave behind. */
  private static final Duration CALM = Duration.ofSeconds(1);

  private static final Duration OPENING = Duration.ofSeconds(3);

  private final Scene scene;
  private final Timeline timeline;
  private final List<Round> played = new ArrayList<>();
  private final List<String> stalls = new ArrayList<>();

  /** The outcomes are by the faults' names. */
  record Round(Map<String, Outcome> outcomes, Duration recovery) {}

  Rounds(Scene scene) {
    this.scene = scene;
    this.timeline = scene.rig().timeline;
  }

  /** Returns whether the system was whole again after every round. */
  boolean play(Schedule schedule, Runnable openSale, BooleanSupplier saleGoesOn) {
    List<Blow> blows = List.of();
    try {
      awaitWhole();
      openSale.run();
      sleepUninterruptibly(OPENING);
      do {
        sleepUninterruptibly(CALM);
        blows = schedule.nextRound();
        played.add(play(blows));
      } while (saleGoesOn.getAsBoolean());
      return true;
    } catch (RuntimeException e) {
      String names =
          blows.isEmpty()
              ? "the start"
              : blows.stream().map(blow -> blow.fault().name()).collect(joining(" + "));
      stalls.add("after " + names + ": " + Throwables.getRootCause(e));
      return false;
    }
  }

  Check bites() {
    return bites(played);
  }

  /** A fault can miss, as when no transaction comes its way. Then it is not counted. */
  static Check bites(List<Round> rounds) {
    List<Outcome> outcomes =
        rounds.stream().flatMap(round -> round.outcomes().values().stream()).toList();
    long bit = outcomes.stream().filter(Outcome::bit).count();
    long missed = outcomes.size() - bit;
    return Check.of(
        "faults",
        bit > missed ? List.of() : List.of("too few faults bit for the drill to show anything"),
        "%d bit and %d missed, in %d rounds",
        bit,
        missed,
        rounds.size());
  }

  Check recoveries() {
    return recoveries(played, stalls);
  }

  static Check recoveries(List<Round> rounds, List<String> stalls) {
    List<String> breaches = new ArrayList<>(stalls);
    for (Round round : rounds) {
      if (round.recovery().compareTo(PROMISE) >= 0) {
        breaches.add(
            String.join(" + ", round.outcomes().keySet())
                + " took "
                + round.recovery().toSeconds()
                + " s");
      }
    }
    double[] seconds =
        rounds.stream()
            .mapToDouble(round -> Timeline.seconds(round.recovery().toNanos()))
            .toArray();
    return seconds.length == 0
        ? new Check("recovery", "none", breaches)
        : Check.of(
            "recovery",
            breaches,
            "median %.1f s, longest %.1f s",
            Quantiles.median().compute(seconds),
            Doubles.max(seconds));
  }

  private Round play(List<Blow> blows) {
    Map<String, Future<Outcome>> running = new LinkedHashMap<>();
    blows.forEach(
        blow -> running.put(blow.fault().name(), scene.rig().threads.submit(() -> inflict(blow))));
    Map<String, Outcome> outcomes =
        ImmutableMap.copyOf(
            Maps.transformValues(
                running, outcome -> requireNonNull(Futures.getUnchecked(outcome))));
    long backNanos = outcomes.values().stream().mapToLong(Outcome::backNanos).max().orElseThrow();
    awaitWhole();
    long tookNanos = System.nanoTime() - backNanos;
    timeline.note(
        "recovered in %.1f s from %s; %s",
        Timeline.seconds(tookNanos),
        String.join(" + ", outcomes.keySet()),
        scene.readers().troubles());
    return new Round(outcomes, Duration.ofNanos(tookNanos));
  }

  /** A call to a gateway that is stuck would go on trying for much longer. */
  private void awaitWhole() {
    CompletableFuture.runAsync(() -> scene.canaries().awaitWhole(PATIENCE), scene.rig().threads)
        .orTimeout(PATIENCE.toSeconds() + 1, TimeUnit.SECONDS)
        .join();
  }

  private Outcome inflict(Blow blow) throws Exception {
    sleepUninterruptibly(blow.delay());
    timeline.note("%s", blow.fault().name());
    Outcome outcome = blow.fault().action().inflict(scene, new Random(blow.seed()));
    timeline.note(
        "  %s %s: %s", blow.fault().name(), outcome.bit() ? "bit" : "MISSED", outcome.evidence());
    return outcome;
  }
}
