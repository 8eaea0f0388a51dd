package io.rebate.store.payout;

import io.rebate.core.ChinaTime;
import io.rebate.core.payout.Refusal;
import io.rebate.core.payout.RiskRules;
import io.rebate.core.payout.Step;
import io.rebate.core.payout.Withdrawal;
import io.rebate.core.payout.Withdrawal.Status;
import io.rebate.store.booking.LockedAccount;
import io.rebate.store.booking.Transaction;
import io.rebate.store.desk.Users;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Where;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Requests withdrawals and moves them on. Each decision is made under the account's lock, which
 * every booking takes too: so two requests, or a request and a clawback, never see the same money.
 */
public final class Withdrawals {
  /** The answer to a request or a step. */
  public sealed interface Outcome {}

  /** {@code repeat} says that it had been done before, and nothing has changed. */
  public record Done(Withdrawal withdrawal, boolean repeat) implements Outcome {}

  /** Nothing has changed. */
  public record Refused(Refusal why) implements Outcome {}

  /** What is null matches all. The times are those of the request, and {@code to} is exclusive. */
  public record Filter(
      @Nullable Long userId,
      @Nullable Status status,
      @Nullable Instant from,
      @Nullable Instant to) {}

  private Withdrawals() {}

  /** Freezes the amount, unless a rule refuses. A refusal is not remembered. */
  public static Outcome request(Transaction transaction, Withdrawal.Request request) {
    long userId = request.userId();
    LockedAccount account = transaction.lockAccount(userId);
    Withdrawal earlier =
        WithdrawalTable.find(transaction.sql(), userId, request.idempotencyKey()).orElse(null);
    if (earlier != null) {
      return earlier.request().equals(request)
          ? new Done(earlier, true)
          : new Refused(Refusal.IDEMPOTENCY_KEY_REUSED);
    }
    Optional<Refusal> refusal =
        RiskRules.request(
            situation(transaction, userId, account),
            request.amountFen(),
            takenToday(transaction, userId),
            transaction.risk());
    if (refusal.isPresent()) {
      return new Refused(refusal.get());
    }
    Withdrawal made = Withdrawal.requested(request, transaction.now(), account.nextVersion());
    WithdrawalTable.add(transaction, List.of(made));
    return new Done(made, false);
  }

  /** {@code seen} only names the withdrawal: it is read again once its account is locked. */
  public static Outcome take(
      Transaction transaction,
      Withdrawal seen,
      Step step,
      @Nullable String reference,
      @Nullable String reason) {
    long userId = seen.request().userId();
    LockedAccount account = transaction.lockAccount(userId);
    Withdrawal before = WithdrawalTable.find(transaction.sql(), seen.id()).orElseThrow();
    Optional<Refusal> refusal = step.refusal(before, reference);
    if (refusal.isEmpty() && step == Step.PAY) {
      refusal = RiskRules.pay(situation(transaction, userId, account));
    }
    if (refusal.isPresent()) {
      return new Refused(refusal.get());
    }
    if (before.status() == step.leadsTo()) {
      return new Done(before, true);
    }
    Withdrawal after = before.moved(step.leadsTo(), reference, reason, transaction.now());
    WithdrawalTable.change(transaction, before, after);
    return new Done(after, false);
  }

  /** Newest first. */
  public static List<Withdrawal> list(Handle sql, Filter filter, long beforeId, int limit) {
    // Left to choose, MySQL may walk a user's or a status's rows from the newest for every page.
    String index =
        filter.userId() != null ? "by_user" : filter.status() != null ? "by_status" : "PRIMARY";
    return new Where()
        .and("user_id = ?", filter.userId())
        .and("status = ?", filter.status())
        .and("id >= ?", filter.from() == null ? null : Withdrawal.firstIdAt(filter.from()))
        .and("id < ?", filter.to() == null ? null : Withdrawal.firstIdAt(filter.to()))
        .and("id < ?", beforeId)
        .list(
            sql,
            "SELECT * FROM withdrawals FORCE INDEX (" + index + ") WHERE %s ORDER BY id DESC",
            limit,
            WithdrawalTable::read);
  }

  private static RiskRules.Situation situation(
      Transaction transaction, long userId, LockedAccount account) {
    return new RiskRules.Situation(
        transaction.withdrawalsPaused(),
        Users.find(transaction.sql(), userId).blocked(),
        account.balance().availableFen());
  }

  private static long takenToday(Transaction transaction, long userId) {
    LocalDate today = ChinaTime.day(transaction.now());
    return transaction
        .sql()
        .select(
            "SELECT SUM(amount_fen) AS fen FROM withdrawals WHERE user_id = ? AND id >= ? AND id < ?"
                + " AND status NOT IN ('rejected', 'failed', 'returned')",
            userId,
            Withdrawal.firstIdAt(ChinaTime.startOf(today)),
            Withdrawal.firstIdAt(ChinaTime.startOf(today.plusDays(1))))
        .map(Row.as(row -> row.number("fen")))
        .one();
  }
}
