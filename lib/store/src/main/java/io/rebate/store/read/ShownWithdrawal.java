package io.rebate.store.read;

import io.rebate.core.payout.Payee;
import io.rebate.core.payout.Withdrawal;
import io.rebate.store.sql.Row;
import java.sql.SQLException;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A withdrawal as its user sees it: with the payee masked, and without the operator's words. */
public record ShownWithdrawal(
    String id,
    Withdrawal.Status status,
    long amountFen,
    Payee payee,
    @Nullable String reference,
    Instant requestedAt,
    Instant updatedAt) {
  private static final String PAGE =
      Versioned.withAccountVersion(
          "SELECT id, amount_fen, payee_method, payee_account, payee_name,"
              + " requested_at, status, reference, updated_at"
              + " FROM withdrawals FORCE INDEX (by_user) WHERE user_id = :user AND id < :before",
          "id DESC");

  /** The user's withdrawals with ids below {@code beforeId}, newest first. */
  public static Versioned<ShownWithdrawal> page(Handle sql, long userId, long beforeId, int limit) {
    return Versioned.read(
        sql.createQuery(PAGE).bind("user", userId).bind("before", beforeId).bind("limit", limit),
        "id",
        ShownWithdrawal::read);
  }

  private static ShownWithdrawal read(Row row) throws SQLException {
    return new ShownWithdrawal(
        Long.toString(row.number("id")),
        row.constant("status", Withdrawal.Status.class),
        row.number("amount_fen"),
        new Payee(row.text("payee_method"), row.text("payee_account"), row.text("payee_name"))
            .masked(),
        row.textOrNull("reference"),
        row.time("requested_at"),
        row.time("updated_at"));
  }
}
