package io.rebate.store.audit;

import com.google.common.util.concurrent.AtomicLongMap;
import io.rebate.core.money.Order;
import io.rebate.store.booking.PartialIndex;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** Checks that the tables which list some orders list just the right ones. */
final class IndexAudit {
  private final Handle sql;
  private final Consumer<Finding> findings;
  private final AtomicLongMap<String> expectedRows = AtomicLongMap.create();

  IndexAudit(Handle sql, Consumer<Finding> findings) {
    this.sql = sql;
    this.findings = findings;
  }

  void checkEntriesOf(Collection<Order> orders) {
    PartialIndex.all().forEach(index -> check(index, orders));
  }

  /** To be called when every order's entries have been checked. */
  void checkForStrays() {
    for (PartialIndex<?> index : PartialIndex.all()) {
      String table = index.table().name();
      long rows = index.table().size(sql);
      if (rows > expectedRows.get(table)) {
        findings.accept(
            Finding.mismatch(
                "table " + table, "the number of rows", rows, expectedRows.get(table)));
      }
    }
  }

  private <T> void check(PartialIndex<T> index, Collection<Order> orders) {
    List<T> entries = orders.stream().map(index.entries()).flatMap(List::stream).toList();
    expectedRows.addAndGet(index.table().name(), entries.size());
    if (index.table().has(sql, entries)) {
      return;
    }
    for (Order order : orders) {
      if (!index.table().has(sql, index.entries().apply(order))) {
        String what = "its row in " + index.table().name();
        findings.accept(Finding.mismatch(OrderAudit.subject(order), what, "missing", "there"));
      }
    }
  }
}
