package io.rebate.core.money;

import io.rebate.core.order.OrderKey;
import org.jspecify.annotations.Nullable;

/** One line of the ledger: a positive amount, moved between two of a user's accounts. */
public record Entry(
    long userId, Kind kind, Account from, Account to, long amountFen, @Nullable OrderKey order) {

  /** Pending is not among them: it is an estimate, so it has a total and no entries. */
  public enum Account {
    PLATFORM,
    AVAILABLE,
    FROZEN,
    WITHDRAWN
  }

  /** The cause of an entry. */
  public enum Kind {
    /** A rebate became available, or grew. */
    REBATE,
    /** An available rebate shrank, or its order became invalid. */
    CLAWBACK,
    /** An available rebate went back to pending, as when a dispute opens. */
    REVERSAL
  }

  /** What this entry adds to an account; negative if it takes from it. */
  public long changeTo(Account account) {
    return (to == account ? amountFen : 0) - (from == account ? amountFen : 0);
  }
}
