package io.rebate.core.money;

import io.rebate.core.money.Entry.Account;
import io.rebate.core.money.Entry.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * One order before and after a booking. Only the difference is posted, so a repeat posts none.
 *
 * @param creditedFen for an import: what the owner's opening balance already holds of this order
 */
public record Change(Order before, Order after, long creditedFen) {

  /** Books {@code wanted} over the stored order. */
  public static Change of(Order stored, Order wanted, long creditedFen, Conditions conditions) {
    return new Change(
        stored, wanted.bookedOver(stored.credited(creditedFen), conditions), creditedFen);
  }

  public boolean isNew() {
    return before.version() == 0;
  }

  public boolean isEmpty() {
    return after.version() == before.version();
  }

  /** Whether it does nothing but make the rebate available, now. */
  public boolean isReleaseAt(Instant now) {
    return after.equals(before.releasedAt(now));
  }

  /** What the owner gets beyond what was credited so far; negative if it is taken back. */
  public long gainFen() {
    return after.booked().availableFen() - before.booked().availableFen() - creditedFen;
  }

  /** What was available follows the order to a new owner; then the owner gets the difference. */
  public List<Entry> entries() {
    Owner owner = after.owner();
    if (owner == null) {
      return List.of();
    }
    long user = owner.userId();
    long had = before.booked().availableFen();
    List<Entry> entries = new ArrayList<>();
    Owner former = before.owner();
    if (had > 0 && former != null && former.userId() != user) {
      entries.add(take(former.userId(), Kind.REASSIGN, had));
      entries.add(give(user, Kind.REASSIGN, had));
    }
    long gain = gainFen();
    if (gain > 0) {
      entries.add(give(user, Kind.REBATE, gain));
    } else if (gain < 0) {
      entries.add(
          take(user, after.booked().pendingFen() > 0 ? Kind.REVERSAL : Kind.CLAWBACK, -gain));
    }
    return List.copyOf(entries);
  }

  private Entry give(long user, Kind kind, long fen) {
    return new Entry(user, kind, Account.PLATFORM, Account.AVAILABLE, fen, after.key());
  }

  private Entry take(long user, Kind kind, long fen) {
    return new Entry(user, kind, Account.AVAILABLE, Account.PLATFORM, fen, after.key());
  }
}
