package io.rebate.gateway;

import io.rebate.core.payout.Payee;
import io.rebate.core.payout.Withdrawal;
import io.rebate.service.auth.Caller;
import io.rebate.service.auth.Role;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A withdrawal as operators see it. Only those who pay see the payee whole. */
record WithdrawalView(
    String id,
    String userId,
    Withdrawal.Status status,
    long amountFen,
    Payee payee,
    String idempotencyKey,
    @Nullable String reference,
    @Nullable String reason,
    Instant requestedAt,
    Instant updatedAt) {
  static WithdrawalView of(Withdrawal withdrawal, Caller caller) {
    Withdrawal.Request request = withdrawal.request();
    boolean pays = caller.role() == Role.FINANCE || caller.role() == Role.ADMIN;
    return new WithdrawalView(
        Long.toString(withdrawal.id()),
        Long.toString(request.userId()),
        withdrawal.status(),
        request.amountFen(),
        pays ? request.payee() : request.payee().masked(),
        request.idempotencyKey(),
        withdrawal.reference(),
        withdrawal.reason(),
        withdrawal.requestedAt(),
        withdrawal.updatedAt());
  }
}
