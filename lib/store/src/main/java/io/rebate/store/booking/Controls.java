package io.rebate.store.booking;

import io.rebate.store.Database;
import io.rebate.store.sql.Row;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/** What every booking goes by. It can't change while a transaction that has read it is open. */
record Controls(long rulebookVersion, boolean paused, Instant now) {

  static Controls share(Handle sql) {
    return read(sql, "LOCK IN SHARE MODE");
  }

  /** Waits for the bookings in flight, and holds back new ones until the commit. */
  static Controls lock(Handle sql) {
    Controls controls = read(sql, "FOR UPDATE");
    return new Controls(controls.rulebookVersion(), controls.paused(), Database.now(sql));
  }

  private static Controls read(Handle sql, String lock) {
    return sql.select(
            "SELECT rulebook_version, paused, " + Database.NOW + " AS now FROM controls " + lock)
        .map(
            Row.as(
                row ->
                    new Controls(
                        row.number("rulebook_version"), row.flag("paused"), row.time("now"))))
        .one();
  }
}
