package io.rebate.store.pull;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.store.TestBooks;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class GapsTest {
  @Test
  void aCountThatStaysWrongIsOneGap() {
    try (var books = new TestBooks()) {
      var gaps = new Gaps(books.jdbi);

      assertThat(gaps.add(miscounted(10, 20))).isTrue();
      assertThat(gaps.add(miscounted(15, 30))).isFalse();
      assertThat(gaps.add(miscounted(10, 12))).isFalse();
      assertThat(gaps.add(miscounted(40, 50))).isTrue();

      assertThat(gaps.open())
          .map(Gaps.Open::gap)
          .containsExactly(miscounted(40, 50), miscounted(10, 30));
    }
  }

  private static Gap miscounted(long from, long to) {
    return new Gap(
        new FeedId("pdd", "orders"),
        Gap.Cause.MISCOUNTED,
        Instant.ofEpochSecond(from),
        Instant.ofEpochSecond(to));
  }
}
