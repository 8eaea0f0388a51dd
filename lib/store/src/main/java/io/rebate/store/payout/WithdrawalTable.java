package io.rebate.store.payout;

import io.rebate.core.money.Entry;
import io.rebate.core.payout.Payee;
import io.rebate.core.payout.Withdrawal;
import io.rebate.store.booking.Transaction;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Withdrawals to and from their rows. Whatever writes a row also posts its entry. */
public final class WithdrawalTable {
  private static final Table<Withdrawal> WITHDRAWALS =
      new Table<Withdrawal>("withdrawals")
          .key("id", Withdrawal::id)
          .column("user_id", row -> row.request().userId())
          .column("idempotency_key", row -> row.request().idempotencyKey())
          .column("amount_fen", row -> row.request().amountFen())
          .column("payee_method", row -> row.request().payee().method())
          .column("payee_account", row -> row.request().payee().account())
          .column("payee_name", row -> row.request().payee().name())
          .column("requested_at", Withdrawal::requestedAt)
          .column("account_version", Withdrawal::accountVersion)
          .column("status", Withdrawal::status)
          .column("reference", Withdrawal::reference)
          .column("reason", Withdrawal::reason)
          .column("updated_at", Withdrawal::updatedAt);

  private WithdrawalTable() {}

  public static Optional<Withdrawal> find(Handle sql, long id) {
    return sql.select("SELECT * FROM withdrawals WHERE id = ?", id)
        .map(Row.as(WithdrawalTable::read))
        .findOne();
  }

  public static Optional<Withdrawal> find(Handle sql, long userId, String idempotencyKey) {
    return sql.select(
            "SELECT * FROM withdrawals WHERE user_id = ? AND idempotency_key = ?",
            userId,
            idempotencyKey)
        .map(Row.as(WithdrawalTable::read))
        .findOne();
  }

  /** Stores new withdrawals, and takes their amounts from available. It checks no rule. */
  public static void add(Transaction transaction, List<Withdrawal> withdrawals) {
    WITHDRAWALS.insert(transaction.sql(), withdrawals);
    withdrawals.forEach(added -> post(transaction, added, Entry.Account.AVAILABLE));
  }

  static void change(Transaction transaction, Withdrawal before, Withdrawal after) {
    transaction
        .sql()
        .execute(
            "UPDATE withdrawals SET status = ?, reference = ?, reason = ?, updated_at = ?"
                + " WHERE id = ?",
            after.status(),
            after.reference(),
            after.reason(),
            after.updatedAt(),
            after.id());
    post(transaction, after, before.status().holder());
  }

  /** Reads a row of {@code SELECT * FROM withdrawals}. */
  public static Withdrawal read(Row row) throws SQLException {
    return new Withdrawal(
        row.number("id"),
        new Withdrawal.Request(
            row.number("user_id"),
            row.text("idempotency_key"),
            row.number("amount_fen"),
            new Payee(row.text("payee_method"), row.text("payee_account"), row.text("payee_name"))),
        row.time("requested_at"),
        row.number("account_version"),
        row.constant("status", Withdrawal.Status.class),
        row.textOrNull("reference"),
        row.textOrNull("reason"),
        row.time("updated_at"));
  }

  private static void post(Transaction transaction, Withdrawal withdrawal, Entry.Account from) {
    withdrawal.entryFrom(from).ifPresent(transaction::post);
    transaction.withdrawalChanged(withdrawal.request().userId());
  }
}
