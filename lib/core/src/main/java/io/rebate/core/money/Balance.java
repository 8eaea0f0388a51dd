package io.rebate.core.money;

import io.rebate.core.money.Entry.Account;

/** A user's money, or a change to it. Available is below zero while the user is in debt. */
public record Balance(long pendingFen, long availableFen, long frozenFen, long withdrawnFen) {
  public static final Balance ZERO = new Balance(0, 0, 0, 0);

  public Balance plusPending(long fen) {
    return new Balance(Math.addExact(pendingFen, fen), availableFen, frozenFen, withdrawnFen);
  }

  public Balance plus(Entry entry) {
    return new Balance(
        pendingFen,
        Math.addExact(availableFen, entry.changeTo(Account.AVAILABLE)),
        Math.addExact(frozenFen, entry.changeTo(Account.FROZEN)),
        Math.addExact(withdrawnFen, entry.changeTo(Account.WITHDRAWN)));
  }
}
