package io.rebate.store.correction;

import io.rebate.core.money.Entry;
import io.rebate.store.booking.Transaction;
import io.rebate.store.sql.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Money that an operator gives to a user or takes back, apart from any order. */
public final class Adjustments {
  /** {@code amountFen} is negative for money taken, which may leave the user in debt. */
  public record Request(long userId, String idempotencyKey, long amountFen, String reason) {}

  /** The adjustment that a key stands for, and whether this call made it. */
  public record Adjustment(Request request, long accountVersion, Instant at, boolean isNew) {}

  private Adjustments() {}

  /** If the user's key is known, it books nothing and gives that key's adjustment, alike or not. */
  public static Adjustment make(Transaction transaction, Request request) {
    Handle sql = transaction.sql();
    long version = transaction.lockAccount(request.userId()).nextVersion();
    Optional<Adjustment> earlier =
        sql.select(
                "SELECT * FROM adjustments WHERE user_id = ? AND idempotency_key = ?",
                request.userId(),
                request.idempotencyKey())
            .map(Row.as(Adjustments::read))
            .findOne();
    if (earlier.isPresent()) {
      return earlier.get();
    }
    sql.execute(
        "INSERT INTO adjustments (user_id, idempotency_key, amount_fen, reason, account_version,"
            + " booked_at) VALUES (?, ?, ?, ?, ?, ?)",
        request.userId(),
        request.idempotencyKey(),
        request.amountFen(),
        request.reason(),
        version,
        transaction.now());
    transaction.post(
        Entry.withPlatform(request.userId(), Entry.Kind.ADJUSTMENT, request.amountFen())
            .because(request.reason()));
    return new Adjustment(request, version, transaction.now(), true);
  }

  private static Adjustment read(Row row) throws SQLException {
    return new Adjustment(
        new Request(
            row.number("user_id"),
            row.text("idempotency_key"),
            row.number("amount_fen"),
            row.text("reason")),
        row.number("account_version"),
        row.time("booked_at"),
        false);
  }
}
