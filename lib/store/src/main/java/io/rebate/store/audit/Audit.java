package io.rebate.store.audit;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.rebate.core.money.DailyTotals;
import io.rebate.core.money.DailyTotals.Day;
import io.rebate.core.money.DailyTotals.Figures;
import io.rebate.store.booking.TotalsTable;
import java.util.Map;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/**
 * Checks the books against the rules and against each other. It reads one snapshot in pages and
 * takes no locks, so it can run beside booking, in flat memory.
 */
public final class Audit {
  /** What was checked, and how many findings there were of each kind. */
  public record Summary(
      long orders,
      long accounts,
      long entries,
      int mismatches,
      int overdueHolds,
      int longDisputes) {
    public boolean clean() {
      return mismatches == 0;
    }
  }

  private Audit() {}

  /** Passes on each finding as it is made. */
  public static Summary run(Jdbi jdbi, Consumer<Finding> findings) {
    Multiset<Finding.Kind> counts = EnumMultiset.create(Finding.Kind.class);
    Consumer<Finding> counted = findings.andThen(finding -> counts.add(finding.kind()));
    return jdbi.inTransaction(
        TransactionIsolationLevel.REPEATABLE_READ,
        sql -> {
          DailyTotals totals = new DailyTotals();
          long orders = new OrderAudit(sql, totals, counted).run();
          AccountAudit.Checked checked = new AccountAudit(sql, totals, counted).run();
          checkTotals(sql, totals.days(), counted);
          return new Summary(
              orders,
              checked.accounts(),
              checked.entries(),
              counts.count(Finding.Kind.MISMATCH),
              counts.count(Finding.Kind.OVERDUE_HOLD),
              counts.count(Finding.Kind.LONG_DISPUTE));
        });
  }

  private static void checkTotals(Handle sql, Map<Day, Figures> sums, Consumer<Finding> findings) {
    Map<Day, Figures> totals = TotalsTable.read(sql).days();
    for (Day day : Sets.union(totals.keySet(), sums.keySet())) {
      Figures stored = totals.getOrDefault(day, Figures.ZERO);
      Figures expected = sums.getOrDefault(day, Figures.ZERO);
      if (!stored.equals(expected)) {
        String subject = "day " + day.date() + " " + day.network();
        findings.accept(Finding.mismatch(subject, "the total", stored, expected));
      }
    }
  }
}
