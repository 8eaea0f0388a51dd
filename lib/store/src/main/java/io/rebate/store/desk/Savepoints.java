package io.rebate.store.desk;

import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The savepoints that a gateway has seen Flink complete. Their files may since have gone. */
public final class Savepoints {
  /** The location is what {@code rebate jobs restore} takes. */
  public record Savepoint(String location, Instant takenAt, long sizeBytes) {}

  private Savepoints() {}

  /** The first sighting stands: a job that resumes from a savepoint reports it with a new time. */
  public static void add(Handle sql, Savepoint seen) {
    sql.execute(
        "INSERT IGNORE INTO savepoints (location, taken_at, size_bytes) VALUES (?, ?, ?)",
        seen.location(),
        seen.takenAt(),
        seen.sizeBytes());
  }

  /** Newest first. */
  public static List<Savepoint> list(Handle sql, long beforeMillis, int limit) {
    return sql.select(
            "SELECT * FROM savepoints WHERE taken_at < ? ORDER BY taken_at DESC LIMIT ?",
            beforeMillis,
            limit)
        .map(
            Row.as(row ->
                new Savepoint(
                    row.text("location"), row.time("taken_at"), row.number("size_bytes"))))
        .list();
  }
}
