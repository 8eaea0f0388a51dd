package io.rebate.store.desk;

import io.rebate.store.booking.Transaction;
import io.rebate.store.sql.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The named keys. Only a key's hash is stored, and a name is never used again. */
public final class KeyTable {
  /** Every node holds all the live ones in memory. */
  public static final int MOST_LIVE = 1000;

  /** {@code role} is in lower case. */
  public record Key(
      String name, String role, String sha256, Instant createdAt, @Nullable Instant revokedAt) {}

  private KeyTable() {}

  public static Optional<Key> find(Handle sql, String name) {
    return sql.select("SELECT * FROM named_keys WHERE name = ?", name)
        .map(Row.as(KeyTable::read))
        .findOne();
  }

  public static List<Key> live(Handle sql) {
    return sql.select("SELECT * FROM named_keys WHERE revoked_at IS NULL")
        .map(Row.as(KeyTable::read))
        .list();
  }

  /** Revoked ones too, by name. */
  public static List<Key> list(Handle sql, String afterName, int limit) {
    return sql.select(
            "SELECT * FROM named_keys WHERE name > ? ORDER BY name LIMIT ?", afterName, limit)
        .map(Row.as(KeyTable::read))
        .list();
  }

  public static void add(Transaction transaction, Key key) {
    transaction
        .sql()
        .execute(
            "INSERT INTO named_keys (name, role, sha256, created_at) VALUES (?, ?, ?, ?)",
            key.name(),
            key.role(),
            key.sha256(),
            key.createdAt());
  }

  /** False if there is no such key, or it was revoked before. */
  public static boolean revoke(Transaction transaction, String name) {
    String revoke = "UPDATE named_keys SET revoked_at = ? WHERE name = ? AND revoked_at IS NULL";
    return transaction.sql().execute(revoke, transaction.now(), name) > 0;
  }

  private static Key read(Row row) throws SQLException {
    return new Key(
        row.text("name"),
        row.text("role"),
        row.text("sha256"),
        row.time("created_at"),
        row.timeOrNull("revoked_at"));
  }
}
