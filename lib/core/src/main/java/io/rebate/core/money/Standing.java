package io.rebate.core.money;

import io.rebate.core.order.Flag;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Refund;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an order's money stands: a pure function of its facts, its terms and the time.
 *
 * @param commissionFen the platform's, after refunds
 * @param settled whether the rebate is available; if not, it is pending
 * @param waitingFor null once settled or invalid
 * @param releaseAt when the hold ends; null until the order is confirmed and owned
 */
public record Standing(
    long commissionFen,
    long rebateFen,
    boolean settled,
    boolean disputed,
    @Nullable Waiting waitingFor,
    @Nullable Instant releaseAt) {

  /** That of an order which has not been reported. */
  public static final Standing NOTHING = new Standing(0, 0, false, false, null, null);

  /** Applies the money rules. {@code estimateBps} stands in for a commission not reported. */
  public static Standing of(
      Snapshot snapshot,
      List<Refund> refunds,
      @Nullable Terms terms,
      @Nullable Integer estimateBps,
      Instant now) {
    long commission = commissionFen(snapshot, refunds, estimateBps);
    boolean disputed = disputed(snapshot, refunds);
    if (snapshot.status() == OrderStatus.INVALID) {
      return new Standing(commission, 0, false, disputed, null, null);
    }
    if (terms == null) {
      return new Standing(commission, 0, false, disputed, Waiting.OWNER, null);
    }
    long rebate = snapshot.status().earns() ? terms.rebateFen(commission) : 0;
    Instant confirmedAt = snapshot.confirmedAt();
    Instant releaseAt = confirmedAt == null ? null : confirmedAt.plus(terms.hold());
    Waiting waiting = waitingFor(snapshot, disputed, releaseAt, now);
    return new Standing(commission, rebate, waiting == null, disputed, waiting, releaseAt);
  }

  public long pendingFen() {
    return settled ? 0 : rebateFen;
  }

  public long availableFen() {
    return settled ? rebateFen : 0;
  }

  /** When to look at the order again, if time alone will release it. */
  public @Nullable Instant dueAt() {
    return waitingFor == Waiting.HOLD ? releaseAt : null;
  }

  private static long commissionFen(
      Snapshot snapshot, List<Refund> refunds, @Nullable Integer estimateBps) {
    Long reported = snapshot.commissionFen();
    long commission =
        reported != null
            ? reported
            : Bps.of(snapshot.paidFen(), estimateBps == null ? 0 : estimateBps);
    for (Refund refund : refunds) {
      if (refund.status() == Refund.Status.SUCCEEDED) {
        commission = Math.max(0, commission - refund.commissionFen());
      }
    }
    return commission;
  }

  private static boolean disputed(Snapshot snapshot, List<Refund> refunds) {
    if (refunds.isEmpty()) {
      return snapshot.flag() != Flag.NONE;
    }
    return snapshot.flag() == Flag.RAISED
        || refunds.stream().anyMatch(refund -> refund.status() == Refund.Status.OPEN);
  }

  private static @Nullable Waiting waitingFor(
      Snapshot snapshot, boolean disputed, @Nullable Instant releaseAt, Instant now) {
    if (snapshot.status() == OrderStatus.UNPAID) {
      return Waiting.PAYMENT;
    }
    if (disputed) {
      return Waiting.DISPUTE;
    }
    if (snapshot.status() == OrderStatus.PAID) {
      return Waiting.RECEIPT;
    }
    if (releaseAt == null) {
      return Waiting.CONFIRMATION;
    }
    if (snapshot.commissionFen() == null) {
      return Waiting.COMMISSION;
    }
    return now.isBefore(releaseAt) ? Waiting.HOLD : null;
  }
}
