package io.rebate.e2e.drill;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.rebate.cli.sale.Story;
import io.rebate.core.money.Order;
import io.rebate.core.order.OrderKey;
import io.rebate.e2e.Booked;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Till;
import io.rebate.e2e.model.Verdict;
import io.rebate.store.audit.Audit;
import io.rebate.store.audit.Finding;
import io.rebate.store.booking.OrderTable;
import io.rebate.store.read.ShownBalance;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Jdbi;

/** Holds every order and every account to the model, once the system is at rest. */
final class BooksJudge {
  private static final int ORDERS_PER_READ = 2000;

  private final Jdbi books;
  private final Expected expected;
  private final Instant now = Instant.now();

  BooksJudge(Jdbi books, Expected expected) {
    this.books = books;
    this.expected = expected;
  }

  Check orders(long events) {
    List<Story> stories = expected.stories();
    List<String> breaches = new ArrayList<>();
    for (List<Story> some : Lists.partition(stories, ORDERS_PER_READ)) {
      Map<OrderKey, Order> stored =
          books.withHandle(sql -> OrderTable.find(sql, some.stream().map(Booked::key).toList()));
      for (Story story : some) {
        Verdict booked = Booked.verdict(stored.get(Booked.key(story)));
        Verdict right = expected.verdict(story, now);
        if (!right.equals(booked)) {
          breaches.add(
              "%s is %s, not %s"
                  .formatted(Booked.key(story), booked == null ? "missing" : booked, right));
        }
      }
    }
    return Check.of(
        "orders",
        breaches,
        "%,d from %,d events; %,d differ from the model",
        stories.size(),
        events,
        breaches.size());
  }

  Check balances(List<PayoutJudge.Made> withdrawals) {
    Map<Long, ShownBalance> shown = new TreeMap<>();
    Map<Long, Balance> earned = expected.earned(now);
    books.useHandle(
        sql -> earned.keySet().forEach(user -> shown.put(user, ShownBalance.of(sql, user))));
    return balances(earned, withdrawals, shown);
  }

  static Check balances(
      Map<Long, Balance> earned,
      List<PayoutJudge.Made> withdrawals,
      Map<Long, ShownBalance> accounts) {
    ListMultimap<Long, PayoutJudge.Made> byUser =
        Multimaps.index(withdrawals, PayoutJudge.Made::user);
    List<String> breaches = new ArrayList<>();
    long wrongFen = 0;
    for (Map.Entry<Long, Balance> user : earned.entrySet()) {
      ShownBalance account = requireNonNull(accounts.get(user.getKey()));
      long frozen = byUser.get(user.getKey()).stream().mapToLong(PayoutJudge.Made::frozenFen).sum();
      long paid =
          byUser.get(user.getKey()).stream().mapToLong(PayoutJudge.Made::withdrawnFen).sum();
      var right =
          new Till.Purse(
              user.getValue().pendingFen(),
              user.getValue().availableFen() - frozen - paid,
              frozen,
              paid);
      long off =
          Math.abs(account.pendingFen() - right.pendingFen())
              + Math.abs(account.availableFen() - right.availableFen())
              + Math.abs(account.frozenFen() - right.frozenFen())
              + Math.abs(account.withdrawnFen() - right.withdrawnFen());
      if (off != 0) {
        breaches.add(account + " should be " + right);
        wrongFen += off;
      }
    }
    return Check.of("balances", breaches, "%,d accounts; %,d fen wrong", earned.size(), wrongFen);
  }

  Check audit() {
    List<String> findings = new ArrayList<>();
    Audit.Summary summary =
        Audit.run(
            books,
            finding -> {
              if (finding.kind() == Finding.Kind.MISMATCH) {
                findings.add(finding.toString());
              }
            });
    return Check.of(
        "audit", findings, "%,d entries; %,d mismatches", summary.entries(), summary.mismatches());
  }
}
