package io.rebate.store.desk;

import io.rebate.core.Json;
import io.rebate.store.Database;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Where;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Who did what. Nothing changes or removes a line. */
public final class ActionLog {
  /**
   * One deed.
   *
   * @param actor the key's name
   * @param action a noun and a verb, such as {@code withdrawal.approve}
   * @param subject what it was done to, such as {@code user:10086}
   * @param detail a JSON object
   */
  public record Line(
      long id, Instant at, String actor, String action, String subject, String detail) {}

  /** What is null matches all. */
  public record Filter(@Nullable String actor, @Nullable String action, @Nullable String subject) {}

  private ActionLog() {}

  /**
   * To be called in the transaction that makes the change, so that both commit or neither.
   *
   * @param detail a record or a map, with no secret and no payee in it
   */
  public static void append(
      Handle sql, String actor, String action, String subject, Object detail) {
    sql.execute(
        "INSERT INTO actions (acted_at, actor, action, subject, detail) VALUES ("
            + Database.NOW
            + ", ?, ?, ?, ?)",
        actor,
        action,
        subject,
        Json.bytes(detail));
  }

  /** Newest first. */
  public static List<Line> list(Handle sql, Filter filter, long beforeId, int limit) {
    return new Where()
        .and("actor = ?", filter.actor())
        .and("action = ?", filter.action())
        .and("subject = ?", filter.subject())
        .and("id < ?", beforeId)
        .list(sql, "SELECT * FROM actions WHERE %s ORDER BY id DESC", limit, ActionLog::read);
  }

  private static Line read(Row row) throws SQLException {
    return new Line(
        row.number("id"),
        row.time("acted_at"),
        row.text("actor"),
        row.text("action"),
        row.text("subject"),
        row.text("detail"));
  }
}
