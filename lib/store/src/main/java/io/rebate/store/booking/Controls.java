package io.rebate.store.booking;

import io.rebate.store.Database;
import io.rebate.store.sql.Row;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What every booking goes by. It can't change while a transaction that has read it is open. */
public record Controls(
    long rulebookVersion,
    boolean paused,
    boolean importing,
    @Nullable Instant cutover,
    Instant now) {

  /** For a look outside a booking. */
  public static Controls find(Handle sql) {
    return read(sql, "");
  }

  /** Sets the pause switch, as its transaction's first step. False if it already stood so. */
  public static boolean pause(Transaction transaction, boolean paused) {
    if (lock(transaction.sql()).paused() == paused) {
      return false;
    }
    transaction.sql().execute("UPDATE controls SET paused = ?", paused);
    return true;
  }

  /**
   * Waits for the bookings in flight, and holds back new ones until the commit. It must be its
   * transaction's first step.
   */
  public static Controls lock(Handle sql) {
    Controls held = read(sql, "FOR UPDATE");
    return new Controls(
        held.rulebookVersion(), held.paused(), held.importing(), held.cutover(), Database.now(sql));
  }

  static Controls share(Handle sql) {
    return read(sql, "LOCK IN SHARE MODE");
  }

  private static Controls read(Handle sql, String lock) {
    return sql.select("SELECT controls.*, " + Database.NOW + " AS now FROM controls " + lock)
        .map(
            Row.as(row ->
                new Controls(
                    row.number("rulebook_version"),
                    row.flag("paused"),
                    row.flag("importing"),
                    row.timeOrNull("cutover"),
                    row.time("now"))))
        .one();
  }
}
