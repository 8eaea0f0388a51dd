package io.rebate.store.desk;

import io.rebate.store.Database;
import io.rebate.store.sql.Row;
import org.jdbi.v3.core.Handle;

/** What waits for a person. Counts stop at {@link #MOST}, so that reading them stays cheap. */
public record Attention(long requestedWithdrawals, long approvedWithdrawals, long longDisputes) {
  public static final int MOST = 100_000;

  public static Attention read(Handle sql) {
    return sql.createQuery(
            """
            SELECT
              (SELECT COUNT(*) FROM (SELECT 1 FROM withdrawals
                WHERE status = 'requested' LIMIT :most) r) AS requested,
              (SELECT COUNT(*) FROM (SELECT 1 FROM withdrawals
                WHERE status = 'approved' LIMIT :most) a) AS approved,
              (SELECT COUNT(*) FROM (SELECT 1 FROM disputed_orders
                WHERE last_news_at < :silentSince LIMIT :most) d) AS disputes
            """)
        .bind("most", MOST)
        .bind("silentSince", Database.now(sql).minus(Disputes.LONG))
        .map(
            Row.as(row ->
                new Attention(
                    row.number("requested"), row.number("approved"), row.number("disputes"))))
        .one();
  }
}
