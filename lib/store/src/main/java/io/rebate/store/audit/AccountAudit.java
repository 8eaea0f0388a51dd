package io.rebate.store.audit;

import io.rebate.core.money.Balance;
import io.rebate.core.money.DailyTotals;
import io.rebate.core.money.Entry;
import io.rebate.store.booking.AccountRow;
import io.rebate.store.booking.LedgerTable;
import io.rebate.store.sql.Row;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * Checks that each account equals its entries, its orders and its withdrawals. It goes by ranges of
 * user ids, so it also finds orders and entries whose account is missing.
 */
final class AccountAudit {
  private static final int PAGE = 1000;

  /** Has Connector/J stream a result: one user may have millions of entries. */
  private static final int ROW_BY_ROW = Integer.MIN_VALUE;

  private final Handle sql;
  private final DailyTotals totals;
  private final Consumer<Finding> findings;
  private long entries;

  record Checked(long accounts, long entries) {}

  private record Rebates(long userId, long pendingFen, long settledFen) {}

  /** Opening balances or adjustments, and what imported orders had been credited. */
  private record Grants(long userId, long grantedFen, long creditedFen) {}

  private static final class Sums {
    Balance stored = Balance.ZERO;
    Balance expected = Balance.ZERO;
    Balance withdrawals = Balance.ZERO;
    long broughtInAsWithdrawnFen;
    long settledFen;
    long enteredForOrdersFen;
    long grantedFen;
    long enteredForGrantsFen;
    boolean runningBalanceBroke;
  }

  AccountAudit(Handle sql, DailyTotals totals, Consumer<Finding> findings) {
    this.sql = sql;
    this.totals = totals;
    this.findings = findings;
  }

  Checked run() {
    long accounts = 0;
    for (long after = Long.MIN_VALUE; after < Long.MAX_VALUE; ) {
      SortedMap<Long, Sums> users = accountsAfter(after);
      accounts += users.size();
      long last = users.size() < PAGE ? Long.MAX_VALUE : users.lastKey();
      sumOrders(users, after, last);
      sumWithdrawals(users, after, last);
      sumEntries(users, after, last);
      sumGrants(users, after, last);
      users.forEach(this::check);
      after = last;
    }
    return new Checked(accounts, entries);
  }

  private SortedMap<Long, Sums> accountsAfter(long after) {
    SortedMap<Long, Sums> users = new TreeMap<>();
    sql.select("SELECT * FROM accounts WHERE user_id > ? ORDER BY user_id LIMIT ?", after, PAGE)
        .map(Row.as(row -> Map.entry(row.number("user_id"), AccountRow.balance(row))))
        .forEach(account -> sums(users, account.getKey()).stored = account.getValue());
    return users;
  }

  private void sumOrders(Map<Long, Sums> users, long after, long last) {
    sql.select(
            """
            SELECT user_id, SUM(IF(settled, 0, rebate_fen)) AS pending,
              SUM(IF(settled, rebate_fen, 0)) AS settled
            FROM orders FORCE INDEX (by_user) WHERE user_id > ? AND user_id <= ? GROUP BY user_id
            """,
            after,
            last)
        .map(
            Row.as(row ->
                new Rebates(row.number("user_id"), row.number("pending"), row.number("settled"))))
        .forEach(rebates -> {
          Sums sums = sums(users, rebates.userId());
          sums.expected = sums.expected.plusPending(rebates.pendingFen());
          sums.settledFen = rebates.settledFen();
        });
  }

  private void sumWithdrawals(Map<Long, Sums> users, long after, long last) {
    sql.select(
            """
            SELECT user_id, SUM(IF(status = 'paid', amount_fen, 0)) AS paid,
              SUM(IF(status IN ('requested', 'approved', 'paying'), amount_fen, 0)) AS unpaid
            FROM withdrawals WHERE user_id > ? AND user_id <= ? GROUP BY user_id
            """,
            after,
            last)
        .map(
            Row.as(row ->
                Map.entry(
                    row.number("user_id"),
                    new Balance(0, 0, row.number("unpaid"), row.number("paid")))))
        .forEach(user -> sums(users, user.getKey()).withdrawals = user.getValue());
  }

  private void sumEntries(Map<Long, Sums> users, long after, long last) {
    sql.select(
            "SELECT * FROM ledger FORCE INDEX (by_user) WHERE user_id > ? AND user_id <= ?"
                + " ORDER BY user_id, id",
            after,
            last)
        .setFetchSize(ROW_BY_ROW)
        .map(Row.as(row -> Map.entry(row.number("id"), LedgerTable.read(row))))
        .forEach(line ->
            add(sums(users, line.getValue().entry().userId()), line.getKey(), line.getValue()));
  }

  private void sumGrants(Map<Long, Sums> users, long after, long last) {
    sql.select(
            """
            SELECT user_id, SUM(opening_fen) AS granted, SUM(credited_fen) AS credited
            FROM imported FORCE INDEX (by_user) WHERE user_id > ? AND user_id <= ? GROUP BY user_id
            UNION ALL SELECT user_id, SUM(amount_fen), 0
            FROM adjustments WHERE user_id > ? AND user_id <= ? GROUP BY user_id
            """,
            after,
            last,
            after,
            last)
        .map(
            Row.as(row ->
                new Grants(row.number("user_id"), row.number("granted"), row.number("credited"))))
        .forEach(grants -> {
          Sums sums = sums(users, grants.userId());
          sums.grantedFen += grants.grantedFen();
          // This counts as entered, because the opening balance holds it.
          sums.enteredForOrdersFen += grants.creditedFen();
        });
  }

  private void add(Sums sums, long id, LedgerTable.Line line) {
    Entry entry = line.entry();
    entries++;
    totals.add(entry, line.bookedAt());
    sums.expected = sums.expected.plus(entry);
    boolean isGrant = entry.kind() == Entry.Kind.OPENING || entry.kind() == Entry.Kind.ADJUSTMENT;
    // Money that names no cause must show somewhere, so it counts against the orders.
    if (entry.order() != null || (!isGrant && entry.withdrawalId() == null)) {
      sums.enteredForOrdersFen += entry.changeTo(Entry.Account.AVAILABLE);
    }
    if (entry.kind() == Entry.Kind.OPENING) {
      sums.broughtInAsWithdrawnFen += entry.changeTo(Entry.Account.WITHDRAWN);
    }
    if (isGrant) {
      sums.enteredForGrantsFen -= entry.changeTo(Entry.Account.PLATFORM);
    }
    // One wrong amount puts every later line off too: the first is the one to name.
    if (line.availableAfterFen() != sums.expected.availableFen() && !sums.runningBalanceBroke) {
      sums.runningBalanceBroke = true;
      findings.accept(
          Finding.mismatch(
              "user " + entry.userId(),
              "available after entry " + id,
              line.availableAfterFen(),
              sums.expected.availableFen()));
    }
  }

  private void check(long userId, Sums sums) {
    String subject = "user " + userId;
    if (!sums.stored.equals(sums.expected)) {
      findings.accept(Finding.mismatch(subject, "the account", sums.stored, sums.expected));
    }
    long frozenFen = sums.withdrawals.frozenFen();
    if (sums.stored.frozenFen() != frozenFen) {
      findings.accept(
          Finding.mismatch(subject, "frozen for withdrawals", sums.stored.frozenFen(), frozenFen));
    }
    long paidFen = sums.withdrawals.withdrawnFen() + sums.broughtInAsWithdrawnFen;
    if (sums.stored.withdrawnFen() != paidFen) {
      findings.accept(
          Finding.mismatch(subject, "paid for withdrawals", sums.stored.withdrawnFen(), paidFen));
    }
    if (sums.enteredForGrantsFen != sums.grantedFen) {
      findings.accept(
          Finding.mismatch(
              subject,
              "the sum of openings and adjustments",
              sums.enteredForGrantsFen,
              sums.grantedFen));
    }
    if (sums.enteredForOrdersFen != sums.settledFen) {
      findings.accept(
          Finding.mismatch(
              subject, "the sum of entries for orders", sums.enteredForOrdersFen, sums.settledFen));
    }
  }

  private static Sums sums(Map<Long, Sums> users, long userId) {
    return users.computeIfAbsent(userId, _ -> new Sums());
  }
}
