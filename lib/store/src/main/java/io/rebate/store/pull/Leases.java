package io.rebate.store.pull;

import io.rebate.store.Database;
import java.time.Duration;
import org.jdbi.v3.core.Jdbi;

/**
 * One gateway's claims to pull networks, timed by the database's clock. A lease only spares the
 * network's quota: two pullers at once would send rows twice, and lose none.
 */
public record Leases(Jdbi jdbi, String holder, Duration length) {
  private static final String TAKE =
      """
      UPDATE pull_leases SET holder = ?, expires_at = %1$s + ?
      WHERE network = ? AND (holder = ? OR expires_at <= %1$s)
      """
          .formatted(Database.NOW);

  /** Takes or renews the lease, unless another gateway has it. */
  public boolean hold(String network) {
    return jdbi.withHandle(sql -> {
      sql.execute(
          "INSERT INTO pull_leases (network, holder, expires_at) VALUES (?, '', 0)"
              + " ON DUPLICATE KEY UPDATE network = network",
          network);
      return sql.execute(TAKE, holder, length, network, holder) == 1;
    });
  }

  public void release(String network) {
    jdbi.useHandle(sql ->
        sql.execute(
            "UPDATE pull_leases SET expires_at = 0 WHERE network = ? AND holder = ?",
            network,
            holder));
  }

  public void releaseAll() {
    jdbi.useHandle(
        sql -> sql.execute("UPDATE pull_leases SET expires_at = 0 WHERE holder = ?", holder));
  }
}
