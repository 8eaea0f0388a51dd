package io.rebate.e2e.drill;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Deals the faults into rounds, as from a shuffled pack: each comes once before any comes twice.
 */
final class Schedule {
  private final Random random;
  private final List<Fault> faults;
  private final int atOnce;
  private final List<Fault> pack = new ArrayList<>();

  /** A fault, when in its round it begins, and the seed of its own choices. */
  record Blow(Fault fault, Duration delay, long seed) {}

  Schedule(int seed, List<Fault> faults, int atOnce) {
    // Neighbouring seeds would otherwise begin alike.
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.atOnce = atOnce;
    // A replay would mend what earlier faults had lost, and so hide it. It comes first, and once.
    faults.stream().filter(Schedule::isReplay).forEach(pack::add);
    this.faults =
        faults.size() == 1 ? faults : faults.stream().filter(fault -> !isReplay(fault)).toList();
    refill();
  }

  List<Blow> nextRound() {
    if (pack.isEmpty()) {
      refill();
    }
    int size = atOnce == 1 || random.nextInt(5) == 0 ? 1 : random.nextInt(2, atOnce + 1);
    List<Blow> round = new ArrayList<>();
    for (Fault fault : List.copyOf(pack)) {
      if (round.size() < size && round.stream().allMatch(blow -> blow.fault().canOverlap(fault))) {
        pack.remove(fault);
        round.add(
            new Blow(
                fault,
                Duration.ofMillis(round.isEmpty() ? 0 : random.nextInt(1_500)),
                random.nextLong()));
      }
    }
    return round;
  }

  private void refill() {
    List<Fault> shuffled = new ArrayList<>(faults);
    Collections.shuffle(shuffled, random);
    pack.addAll(shuffled);
  }

  private static boolean isReplay(Fault fault) {
    return fault.name().equals(FlinkFaults.REPLAY);
  }
}
