package io.rebate.core.money;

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
 * @param waitingFor null once settled in full, or invalid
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
      List<String> cleared,
      @Nullable Terms terms,
      @Nullable Integer estimateBps,
      Instant now) {
    long commission = commissionFen(snapshot, refunds, estimateBps);
    boolean disputed = !cleared.containsAll(Dispute.grounds(snapshot, refunds));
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
    return waitingFor == Waiting.HOLD || waitingFor == Waiting.PAUSE ? releaseAt : null;
  }

  /**
   * This during a pause, for an order that has {@code hadFen} available: that may shrink, but not
   * grow. What is held back stays due, so the first sweep after the pause books it.
   */
  public Standing paused(long hadFen) {
    if (availableFen() <= hadFen) {
      return this;
    }
    boolean had = hadFen > 0;
    return new Standing(
        commissionFen, had ? hadFen : rebateFen, had, disputed, Waiting.PAUSE, releaseAt);
  }

  Standing released() {
    return new Standing(commissionFen, rebateFen, true, disputed, null, releaseAt);
  }

  /** This for an order that the system before the cutover may have paid. */
  Standing withheld() {
    return rebateFen == 0
        ? this
        : new Standing(commissionFen, 0, false, disputed, Waiting.CUTOVER, null);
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
