package io.rebate.store.read;

import static java.util.Objects.requireNonNull;

import io.rebate.store.sql.Lookup;
import io.rebate.store.sql.Row;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** An account as its user sees it. */
public record ShownBalance(
    String userId,
    long pendingFen,
    long availableFen,
    long frozenFen,
    long withdrawnFen,
    long version) {

  public static ShownBalance of(Handle sql, long userId) {
    return requireNonNull(of(sql, List.of(userId)).get(userId));
  }

  /** Zeros for a user with no account. */
  public static Map<Long, ShownBalance> of(Handle sql, Collection<Long> users) {
    Map<Long, ShownBalance> balances = new HashMap<>();
    users.forEach(user -> balances.put(user, new ShownBalance(user.toString(), 0, 0, 0, 0, 0)));
    Lookup.each(
        sql,
        "SELECT * FROM accounts WHERE user_id IN (%s)",
        users,
        row -> balances.put(row.number("user_id"), read(row)));
    return balances;
  }

  private static ShownBalance read(Row row) throws SQLException {
    return new ShownBalance(
        Long.toString(row.number("user_id")),
        row.number("pending_fen"),
        row.number("available_fen"),
        row.number("frozen_fen"),
        row.number("withdrawn_fen"),
        row.number("version"));
  }
}
