package io.rebate.store.read;

import io.rebate.store.sql.Row;
import org.jdbi.v3.core.Handle;

/** An account as its user sees it. */
public record ShownBalance(
    String userId,
    long pendingFen,
    long availableFen,
    long frozenFen,
    long withdrawnFen,
    long version) {

  /** Zeros for a user with no account. */
  public static ShownBalance of(Handle sql, long userId) {
    String user = Long.toString(userId);
    return sql.select("SELECT * FROM accounts WHERE user_id = ?", userId)
        .map(
            Row.as(
                row ->
                    new ShownBalance(
                        user,
                        row.number("pending_fen"),
                        row.number("available_fen"),
                        row.number("frozen_fen"),
                        row.number("withdrawn_fen"),
                        row.number("version"))))
        .findOne()
        .orElse(new ShownBalance(user, 0, 0, 0, 0, 0));
  }
}
