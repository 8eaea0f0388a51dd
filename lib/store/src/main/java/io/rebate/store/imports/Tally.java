package io.rebate.store.imports;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.rebate.core.imports.Line;
import java.util.Locale;

/** What an import has taken, in figures to hold against the old system's own. */
public final class Tally {
  private final Multiset<Line.Kind> taken = EnumMultiset.create(Line.Kind.class);
  private long repeats;
  private long refused;
  private long availableFen;
  private long frozenFen;
  private long creditedFen;
  private long paidFen;
  private long takenBackFen;

  Tally() {}

  public long lines() {
    return taken.size() + repeats + refused;
  }

  public long refused() {
    return refused;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        """
        %,d users, %,d bindings, %,d balances, %,d withdrawals, %,d orders; \
        %,d already imported, %,d refused
        opening balances: %,d fen available, %,d fen frozen
        orders: %,d fen already credited, %,d fen more to pay, %,d fen to take back\
        """,
        taken.count(Line.Kind.USER),
        taken.count(Line.Kind.BINDING),
        taken.count(Line.Kind.BALANCE),
        taken.count(Line.Kind.WITHDRAWAL),
        taken.count(Line.Kind.ORDER),
        repeats,
        refused,
        availableFen,
        frozenFen,
        creditedFen,
        paidFen,
        takenBackFen);
  }

  void countRefused() {
    refused++;
  }

  void count(Batch batch) {
    repeats += batch.repeats;
    refused += batch.refused.size();
    for (Numbered line : batch.taken) {
      taken.add(line.subject().kind());
      switch (line.line()) {
        case Line.Opening opening -> availableFen += opening.availableFen();
        case Line.OpenWithdrawal withdrawal -> frozenFen += withdrawal.amountFen();
        case Line.OldOrder order -> creditedFen += order.creditedFen();
        case Line.User _, Line.Tag _ -> {}
      }
    }
    for (long fen : batch.differences.values()) {
      paidFen += Math.max(0, fen);
      takenBackFen += Math.max(0, -fen);
    }
  }
}
