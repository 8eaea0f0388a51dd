package io.rebate.store.desk;

import io.rebate.store.Database;
import io.rebate.store.sql.Row;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/**
 * The sums of all accounts.
 *
 * @param availableFen of the accounts that are not in debt: one user's debt pays no other
 * @param debtFen what the others are below zero
 */
public record Owed(long pendingFen, long availableFen, long frozenFen, long debtFen, Instant at) {
  private static final int ACCOUNTS_PER_READ = 200_000;

  /** Reads every account, from one snapshot, in statements that each end well within a timeout. */
  public static Owed read(Jdbi jdbi) {
    return jdbi.inTransaction(
        TransactionIsolationLevel.REPEATABLE_READ,
        sql -> {
          Owed sum = new Owed(0, 0, 0, 0, Database.now(sql));
          for (long after = 0; after < Long.MAX_VALUE; ) {
            long last = lastOfPage(sql, after);
            sum = sum.plus(sql, after, last);
            after = last;
          }
          return sum;
        });
  }

  private static long lastOfPage(Handle sql, long after) {
    return sql.select(
            "SELECT user_id FROM accounts WHERE user_id > ? ORDER BY user_id LIMIT 1 OFFSET ?",
            after,
            ACCOUNTS_PER_READ)
        .mapTo(long.class)
        .findOne()
        .orElse(Long.MAX_VALUE);
  }

  private Owed plus(Handle sql, long after, long last) {
    return sql.select(
            """
            SELECT SUM(pending_fen) AS pending, SUM(GREATEST(available_fen, 0)) AS available,
              SUM(frozen_fen) AS frozen, SUM(LEAST(available_fen, 0)) AS debt
            FROM accounts WHERE user_id > ? AND user_id <= ?
            """,
            after,
            last)
        .map(
            Row.as(row ->
                new Owed(
                    pendingFen + row.number("pending"),
                    availableFen + row.number("available"),
                    frozenFen + row.number("frozen"),
                    debtFen - row.number("debt"),
                    at)))
        .one();
  }
}
