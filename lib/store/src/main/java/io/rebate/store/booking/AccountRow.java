package io.rebate.store.booking;

import io.rebate.core.money.Balance;
import io.rebate.store.sql.Row;
import java.sql.SQLException;

/** Reads a row of {@code SELECT * FROM accounts}. */
public final class AccountRow {
  private AccountRow() {}

  public static Balance balance(Row row) throws SQLException {
    return new Balance(
        row.number("pending_fen"),
        row.number("available_fen"),
        row.number("frozen_fen"),
        row.number("withdrawn_fen"));
  }
}
