package io.rebate.core.money;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.Limits;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Flag;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Refund;
import io.rebate.core.order.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandingTest {
  private static final Instant CONFIRMED = Instant.parse("2024-11-15T01:00:00Z");
  private static final Instant RELEASE = CONFIRMED.plus(Duration.ofDays(15));
  private static final Terms TERMS = new Terms(1, "rule", 6000, 500L, Duration.ofDays(15));

  /** The catalogue's rate is 5% of 12,900 fen; a refund takes back 200. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # status  | flag   | commission | refund    | pending | available | waiting for
          UNPAID    | NONE   | 645        |           | 0       | 0         | PAYMENT
          PAID      | NONE   | 645        |           | 387     | 0         | RECEIPT
          RECEIVED  | NONE   | 645        |           | 387     | 0         | CONFIRMATION
          CONFIRMED | NONE   | 645        |           | 0       | 387       |
          INVALID   | NONE   | 645        |           | 0       | 0         |
          CONFIRMED | NONE   | 1          |           | 0       | 0         |
          CONFIRMED | NONE   | 1000       |           | 0       | 500       |
          CONFIRMED | NONE   | 1000       | SUCCEEDED | 0       | 480       |
          CONFIRMED | NONE   | 100        | SUCCEEDED | 0       | 0         |
          CONFIRMED | NONE   | 645        | FAILED    | 0       | 387       |
          CONFIRMED | NONE   | 645        | OPEN      | 387     | 0         | DISPUTE
          CONFIRMED | RAISED | 645        | SUCCEEDED | 267     | 0         | DISPUTE
          CONFIRMED | STUCK  | 645        |           | 387     | 0         | DISPUTE
          CONFIRMED | STUCK  | 645        | OPEN      | 387     | 0         | DISPUTE
          CONFIRMED | STUCK  | 645        | FAILED    | 0       | 387       |
          CONFIRMED | NONE   |            |           | 387     | 0         | COMMISSION
          """)
  void afterTheHold(
      OrderStatus status,
      Flag flag,
      Long commission,
      Refund.Status refund,
      long pending,
      long available,
      Waiting waiting) {
    List<Refund> refunds =
        refund == null ? List.of() : List.of(new Refund("R", refund, 200, CONFIRMED));

    Standing standing =
        Standing.of(snapshot(status, flag, commission), refunds, List.of(), TERMS, 500, RELEASE);

    assertThat(standing.pendingFen()).isEqualTo(pending);
    assertThat(standing.availableFen()).isEqualTo(available);
    assertThat(standing.waitingFor()).isEqualTo(waiting);
    assertThat(standing.dueAt()).isNull();
  }

  @Test
  void theHoldLastsToItsLastMillisecond() {
    Standing standing =
        Standing.of(confirmed(), List.of(), List.of(), TERMS, null, RELEASE.minusMillis(1));

    assertThat(standing.pendingFen()).isEqualTo(387);
    assertThat(standing.dueAt()).isEqualTo(RELEASE);
  }

  @Test
  void aClockThatStepsBackUndoesNoRelease() {
    Order unknown = Order.unknown(new OrderKey("native", "A"));
    Order settled =
        unknown
            .with(Facts.of(unknown.key(), confirmed(), Attribution.NONE))
            .with(new Owner(1, null, TERMS))
            .bookedOver(unknown, Conditions.at(RELEASE));

    assertThat(settled.booked().settled()).isTrue();
    assertThat(settled.bookedOver(settled, Conditions.at(CONFIRMED))).isSameAs(settled);
  }

  @Test
  void theLargestAmountIsExact() {
    assertThat(Bps.of(Limits.MAX_FEN - 1, 9999)).isEqualTo(99_989_999_999L);
  }

  private static Snapshot confirmed() {
    return snapshot(OrderStatus.CONFIRMED, Flag.NONE, 645L);
  }

  private static Snapshot snapshot(OrderStatus status, Flag flag, Long commission) {
    Instant confirmedAt = status == OrderStatus.CONFIRMED ? CONFIRMED : null;
    Item item = new Item(null, null, null, null);
    return new Snapshot(
        status, flag, 12_900, commission, CONFIRMED, CONFIRMED, confirmedAt, "P", item, null);
  }
}
