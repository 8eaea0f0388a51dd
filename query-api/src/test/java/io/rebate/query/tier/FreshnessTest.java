package io.rebate.query.tier;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.message.Epoch;
import io.rebate.core.message.Mark;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FreshnessTest {
  private static final long NOON = 1_700_000_000_000L;
  private static final Epoch FIRST = Epoch.begin(Set.of("a"));
  private static final Epoch SECOND = Epoch.begin(Set.of("b"));

  private final Freshness freshness = new Freshness(Duration.ofSeconds(2));

  @Test
  void aMarksAgeCountsFromItsOwnTimeAndNotFromItsArrival() {
    assertThat(freshness.isFresh(NOON)).isFalse();

    freshness.accept(new Mark(NOON, FIRST), NOON + 1_900);

    assertThat(freshness.isFresh(NOON + 1_999)).isTrue();
    assertThat(freshness.isFresh(NOON + 2_000)).isFalse();
  }

  @Test
  void aMarkFromTheFutureIsNotTrustedEvenWhenItsTimeComes() {
    freshness.accept(new Mark(NOON + 5_000, FIRST), NOON);

    assertThat(freshness.isFresh(NOON)).isFalse();
    assertThat(freshness.isFresh(NOON + 5_000)).isFalse();
  }

  @Test
  void afterTheClocksAreSetBackOnlyNewMarksCount() {
    freshness.accept(new Mark(NOON, FIRST), NOON);
    assertThat(freshness.isFresh(NOON - 60_000)).isFalse();

    freshness.accept(new Mark(NOON - 60_000, FIRST), NOON - 60_000);

    assertThat(freshness.isFresh(NOON - 60_000)).isTrue();
  }

  @Test
  void aReplacedWritersLateMarkBringsNoEpochBack() {
    freshness.accept(new Mark(NOON, SECOND), NOON);

    freshness.accept(new Mark(NOON - 1, FIRST), NOON);

    assertThat(freshness.trust().mark().epoch()).isEqualTo(SECOND);
  }

  @Test
  void theLocalTierIsDroppedWhenAnEpochWithRedisEnds() {
    assertThat(generationAfter(FIRST)).isZero();
    assertThat(generationAfter(FIRST)).isZero();
    assertThat(generationAfter(SECOND)).isEqualTo(1);
    assertThat(generationAfter(Epoch.WITHOUT_REDIS)).isEqualTo(2);
    assertThat(generationAfter(FIRST)).isEqualTo(2);
  }

  private long generationAfter(Epoch epoch) {
    freshness.accept(new Mark(NOON, epoch), NOON);
    return freshness.trust().generation();
  }
}
