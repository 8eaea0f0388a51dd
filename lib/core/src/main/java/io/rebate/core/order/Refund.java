package io.rebate.core.order;

import java.time.Instant;
import java.util.Comparator;

/**
 * One version of one refund.
 *
 * @param commissionFen the commission that it takes back if it succeeds
 */
public record Refund(String id, Status status, long commissionFen, Instant modifiedAt) {
  /** Of two versions from one instant, the later status wins. */
  public enum Status {
    OPEN,
    FAILED,
    SUCCEEDED
  }

  static final Comparator<Refund> PRECEDENCE =
      Comparator.comparing(Refund::modifiedAt)
          .thenComparing(Refund::status)
          .thenComparingLong(Refund::commissionFen);
}
