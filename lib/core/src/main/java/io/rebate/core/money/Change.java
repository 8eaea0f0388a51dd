package io.rebate.core.money;

import io.rebate.core.money.Entry.Account;
import io.rebate.core.money.Entry.Kind;
import java.util.List;

/** One order before and after a booking. Only the difference is posted, so a repeat posts none. */
public record Change(Order before, Order after) {

  public boolean isNew() {
    return before.version() == 0;
  }

  public List<Entry> entries() {
    Owner owner = after.owner();
    long gain = after.booked().availableFen() - before.booked().availableFen();
    if (owner == null || gain == 0) {
      return List.of();
    }
    long user = owner.userId();
    if (gain > 0) {
      return List.of(
          new Entry(user, Kind.REBATE, Account.PLATFORM, Account.AVAILABLE, gain, after.key()));
    }
    Kind kind = after.booked().pendingFen() > 0 ? Kind.REVERSAL : Kind.CLAWBACK;
    return List.of(new Entry(user, kind, Account.AVAILABLE, Account.PLATFORM, -gain, after.key()));
  }
}
