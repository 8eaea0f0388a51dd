package io.rebate.core.money;

import io.rebate.core.order.OrderKey;
import org.jspecify.annotations.Nullable;

/**
 * One line of the ledger: a positive amount, moved between two of a user's accounts.
 *
 * @param reason an operator's words, for an entry that an operator caused; not shown to the user
 */
public record Entry(
    long userId,
    Kind kind,
    Account from,
    Account to,
    long amountFen,
    @Nullable OrderKey order,
    @Nullable Long withdrawalId,
    @Nullable String reason) {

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
    /** An available rebate left or reached this user, because its order changed hands. */
    REASSIGN,
    /** An available rebate went back to pending, as when a dispute opens. */
    REVERSAL,
    /** A withdrawal was requested: its amount is frozen. */
    WITHDRAWAL,
    /** A withdrawal was paid. */
    PAYOUT,
    /** A withdrawal was rejected, or its payment failed: its amount is available again. */
    UNFREEZE,
    /** The provider sent a payout back. */
    RETURN,
    /** An operator gave or took money. */
    ADJUSTMENT,
    /** A balance was brought in from another system. */
    OPENING
  }

  /** An entry that an order caused. */
  public Entry(long userId, Kind kind, Account from, Account to, long amountFen, OrderKey order) {
    this(userId, kind, from, to, amountFen, order, null, null);
  }

  /** Gives a user available money from the platform, or takes it if {@code fen} is negative. */
  public static Entry withPlatform(long userId, Kind kind, long fen) {
    return fen < 0
        ? new Entry(userId, kind, Account.AVAILABLE, Account.PLATFORM, -fen, null, null, null)
        : new Entry(userId, kind, Account.PLATFORM, Account.AVAILABLE, fen, null, null, null);
  }

  public Entry because(@Nullable String why) {
    return new Entry(userId, kind, from, to, amountFen, order, withdrawalId, why);
  }

  /** What this entry adds to an account; negative if it takes from it. */
  public long changeTo(Account account) {
    return (to == account ? amountFen : 0) - (from == account ? amountFen : 0);
  }
}
