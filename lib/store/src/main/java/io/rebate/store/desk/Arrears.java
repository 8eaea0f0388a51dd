package io.rebate.store.desk;

import io.rebate.store.booking.Controls;
import io.rebate.store.sql.Row;
import java.time.Duration;
import org.jdbi.v3.core.Handle;

/**
 * The work that waits in MySQL. Counts stop at {@link Attention#MOST}, so that reading them stays
 * cheap.
 *
 * @param overdueHolds orders that have been due for over a minute; none during a pause
 * @param outboxAgeMillis of the oldest change that the cache-writer has not applied, or 0
 * @param deadLetters those not yet replayed
 */
public record Arrears(long overdueHolds, long outboxAgeMillis, long deadLetters, boolean paused) {
  private static final Duration GRACE = Duration.ofMinutes(1);

  public static Arrears read(Handle sql) {
    Controls controls = Controls.find(sql);
    return sql.createQuery(
            """
            SELECT
              (SELECT COUNT(*) FROM (SELECT 1 FROM due_orders
                WHERE due_at < :now - :grace LIMIT :most) due) AS holds,
              (SELECT COALESCE(GREATEST(0, :now - MIN(created_at)), 0)
                FROM (SELECT created_at FROM outbox LIMIT :most) unsent) AS outbox,
              (SELECT COUNT(*) FROM (SELECT 1 FROM dead_letters
                WHERE replayed_at IS NULL LIMIT :most) waiting) AS letters
            """)
        .bind("now", controls.now())
        .bind("grace", GRACE)
        .bind("most", Attention.MOST)
        .map(
            Row.as(row ->
                new Arrears(
                    controls.paused() ? 0 : row.number("holds"),
                    row.number("outbox"),
                    row.number("letters"),
                    controls.paused())))
        .one();
  }
}
