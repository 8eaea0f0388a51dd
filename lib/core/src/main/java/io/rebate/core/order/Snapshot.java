package io.rebate.core.order;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.Comparator.reverseOrder;

import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * An order as its network reported it at one moment. Times are whole milliseconds.
 *
 * @param commissionFen net of the network's fee and before refund events; null if not reported
 * @param confirmedAt present exactly when the status is confirmed
 * @param buyerNumber the number that the buyer sees, shared by the lines of one purchase
 */
public record Snapshot(
    OrderStatus status,
    Flag flag,
    long paidFen,
    @Nullable Long commissionFen,
    Instant createdAt,
    Instant modifiedAt,
    @Nullable Instant confirmedAt,
    String buyerNumber,
    Item item,
    @Nullable String channel) {

  /**
   * The greater snapshot wins. Networks count in seconds, so ties are common: they go to the one
   * that pays less, or later. Every field takes part, so that arrival order never decides.
   */
  static final Comparator<Snapshot> PRECEDENCE =
      comparing(Snapshot::modifiedAt)
          .thenComparing(Snapshot::status)
          .thenComparing(Snapshot::flag)
          .thenComparing(Snapshot::commissionFen, nullsFirst(reverseOrder()))
          .thenComparing(Snapshot::paidFen, reverseOrder())
          .thenComparing(Snapshot::confirmedAt, nullsFirst(naturalOrder()))
          .thenComparing(Snapshot::createdAt)
          .thenComparing(Snapshot::buyerNumber)
          .thenComparing(Snapshot::channel, nullsFirst(naturalOrder()))
          .thenComparing(Snapshot::item, Item.FIXED_ORDER);
}
