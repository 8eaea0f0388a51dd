package io.rebate.core.payout;

import io.rebate.core.payout.Withdrawal.Status;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What finance can do to a withdrawal. No status comes round again, so each step happens at most
 * once. Nothing but the provider's word ends {@code paying}, since the money may have left.
 */
public enum Step {
  APPROVE(Status.APPROVED),
  REJECT(Status.REJECTED),
  PAY(Status.PAYING),
  PAID(Status.PAID),
  FAILED(Status.FAILED),
  RETURNED(Status.RETURNED);

  private final Status leadsTo;

  Step(Status leadsTo) {
    this.leadsTo = leadsTo;
  }

  public Status leadsTo() {
    return leadsTo;
  }

  /** Why the step can't be taken, if it can't. A repeat can, and changes nothing. */
  public Optional<Refusal> refusal(Withdrawal withdrawal, @Nullable String reference) {
    Status status = withdrawal.status();
    // Only the worker whose call made the change may pay, so a second must not hear yes.
    if (status == leadsTo && this != PAY) {
      return this == PAID && !Objects.equals(reference, withdrawal.reference())
          ? Optional.of(Refusal.REFERENCE_DIFFERS)
          : Optional.empty();
    }
    return follows(status) ? Optional.empty() : Optional.of(Refusal.WRONG_STATUS);
  }

  private boolean follows(Status status) {
    return switch (this) {
      case APPROVE -> status == Status.REQUESTED;
      case REJECT -> status == Status.REQUESTED || status == Status.APPROVED;
      case PAY -> status == Status.APPROVED;
      case PAID, FAILED -> status == Status.PAYING;
      case RETURNED -> status == Status.PAID;
    };
  }
}
