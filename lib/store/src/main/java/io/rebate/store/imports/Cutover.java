package io.rebate.store.imports;

import io.rebate.core.Limits;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.Controls;
import io.rebate.store.booking.OrderTable;
import io.rebate.store.desk.ActionLog;
import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The time before which orders belong to the old system, unless they are imported or released. */
public final class Cutover {
  /** The import cannot start, and has changed nothing. */
  public static final class Refused extends RuntimeException {
    Refused(String message) {
      super(message);
    }
  }

  private Cutover() {}

  /** Refuses as {@link #store} would. */
  public static void check(Handle sql, Instant cutover) {
    check(sql, Controls.find(sql), cutover);
  }

  /** Lets withdrawals go on. */
  static void endImport(Books books) {
    books.transact(
        transaction -> transaction.sql().execute("UPDATE controls SET importing = FALSE"));
  }

  /**
   * Stops withdrawals until {@link #endImport}. It holds back bookings while it checks, so that
   * none can earn in between.
   */
  public static void store(Books books, Instant cutover) {
    books.transact(transaction -> {
      Handle sql = transaction.sql();
      Controls controls = Controls.lock(sql);
      check(sql, controls, cutover);
      sql.execute("UPDATE controls SET importing = TRUE");
      if (!cutover.equals(controls.cutover())) {
        sql.execute("UPDATE controls SET cutover = ?", cutover);
        ActionLog.append(
            sql, Import.ACTOR, "import.cutover", "controls", Map.of("cutover", cutover));
      }
      return cutover;
    });
  }

  private static void check(Handle sql, Controls controls, Instant cutover) {
    Instant stored = controls.cutover();
    if (cutover.equals(stored)) {
      return;
    }
    if (stored != null && cutover.isBefore(stored)) {
      throw new Refused(
          "the cutover is already " + stored + ", and an earlier one could pay orders twice");
    }
    if (cutover.isAfter(controls.now().plus(Limits.CLOCK_LEAD))) {
      throw new Refused("the cutover is over a day ahead, and no order would earn until then");
    }
    sql.select(
            "SELECT network, order_id, created_at FROM orders"
                + " WHERE created_at < ? AND rebate_fen > 0 AND NOT admitted LIMIT 1",
            cutover)
        .map(Row.as(row -> OrderTable.key(row) + ", created at " + row.time("created_at")))
        .findOne()
        .ifPresent(order -> {
          throw new Refused(
              "order "
                  + order
                  + ", is from before the cutover and has already earned a rebate"
                  + " here. Choose an earlier cutover, or release such orders first");
        });
  }
}
