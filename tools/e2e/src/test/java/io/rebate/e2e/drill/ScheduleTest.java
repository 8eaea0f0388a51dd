package io.rebate.e2e.drill;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  @Test
  void seedDecidesTheRounds() {
    assertThat(rounds(1)).isEqualTo(rounds(1)).isNotEqualTo(rounds(2));
  }

  @Test
  void everyFaultComesBeforeAnyComesAgainAndTheReplayOnlyFirst() {
    for (int seed = 0; seed < 50; seed++) {
      List<String> names =
          rounds(seed).stream().flatMap(List::stream).map(blow -> blow.fault().name()).toList();
      assertThat(names.subList(0, Fault.ALL.size())).as("seed %d", seed).doesNotHaveDuplicates();
      assertThat(names.lastIndexOf(FlinkFaults.REPLAY)).as("seed %d", seed).isZero();
    }
  }

  @Test
  void faultsOverlapButNeverOnOnePart() {
    assertThat(rounds(3)).extracting(List::size).containsOnly(1, 2, 3);
    assertThat(rounds(3))
        .allSatisfy(round ->
            assertThat(round.stream().flatMap(blow -> blow.fault().strikes().stream()))
                .doesNotHaveDuplicates());
  }

  private static List<List<Schedule.Blow>> rounds(int seed) {
    return Stream.generate(new Schedule(seed, Fault.ALL, 3)::nextRound).limit(40).toList();
  }
}
