package io.rebate.store.desk;

import io.rebate.store.Locking;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Where;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** The dead letters that the orders job has stored. A replayed one is marked, never removed. */
public final class DeadLetterTray {
  /** A refused row. {@code truncated} says that only the payload's start was kept. */
  public record Letter(
      long id,
      String network,
      String reason,
      ByteBuffer payload,
      boolean truncated,
      Instant receivedAt,
      @Nullable Instant replayedAt) {

    public byte[] bytes() {
      byte[] bytes = new byte[payload.limit()];
      payload.get(0, bytes);
      return bytes;
    }

    public Letter corrected(byte[] whole) {
      return new Letter(id, network, reason, ByteBuffer.wrap(whole), false, receivedAt, replayedAt);
    }
  }

  /** The waiting letters of one network whose reasons agree, but for the value quoted. */
  public record Group(String network, String reason, long letters) {}

  /** A reason up to its colon, after which comes the bad value. */
  private static final String GIST = "SUBSTRING_INDEX(reason, ': ', 1)";

  private final Jdbi jdbi;

  public DeadLetterTray(Jdbi jdbi) {
    this.jdbi = jdbi;
  }

  public Optional<Letter> find(long id) {
    return jdbi.withHandle(sql ->
        sql.select("SELECT * FROM dead_letters WHERE id = ?", id)
            .map(Row.as(DeadLetterTray::read))
            .findOne());
  }

  /** Those that wait, or else the replayed ones; newest first. What is null matches all. */
  public List<Letter> list(
      @Nullable String network,
      @Nullable String reason,
      boolean replayed,
      long beforeId,
      int limit) {
    String index = replayed ? "PRIMARY" : "waiting";
    String query =
        "SELECT * FROM dead_letters FORCE INDEX ("
            + index
            + ") WHERE replayed_at IS "
            + (replayed ? "NOT NULL" : "NULL")
            + " AND %s ORDER BY id DESC";
    Where where =
        new Where().and("network = ?", network).and(GIST + " = ?", reason).and("id < ?", beforeId);
    return jdbi.withHandle(sql -> where.list(sql, query, limit, DeadLetterTray::read));
  }

  /** The largest groups, among at most {@link Attention#MOST} letters. */
  public List<Group> groups(int limit) {
    return jdbi.withHandle(sql ->
        sql.select(
                """
                SELECT network, reason, COUNT(*) AS letters
                FROM (SELECT network, %s AS reason FROM dead_letters FORCE INDEX (by_reason)
                  WHERE replayed_at IS NULL LIMIT ?) waiting
                GROUP BY network, reason ORDER BY letters DESC, network, reason LIMIT ?
                """
                    .formatted(GIST),
                Attention.MOST,
                limit)
            .map(
                Row.as(row ->
                    new Group(row.text("network"), row.text("reason"), row.number("letters"))))
            .list());
  }

  /** {@code corrected} says that the actor sent other rows in their place, or none. */
  public void markReplayed(List<Long> ids, Instant at, String actor, boolean corrected) {
    if (!ids.isEmpty()) {
      Locking.useTransaction(
          jdbi,
          sql -> {
            sql.createUpdate("UPDATE dead_letters SET replayed_at = :at WHERE id IN (<ids>)")
                .bind("at", at.toEpochMilli())
                .bindList("ids", ids)
                .execute();
            ActionLog.append(
                sql,
                actor,
                corrected ? "dead-letters.correct" : "dead-letters.replay",
                "dead-letters",
                Map.of("ids", ids.stream().map(String::valueOf).toList()));
          });
    }
  }

  private static Letter read(Row row) throws SQLException {
    return new Letter(
        row.number("id"),
        row.text("network"),
        row.text("reason"),
        ByteBuffer.wrap(row.bytes("payload")),
        row.flag("truncated"),
        row.time("received_at"),
        row.timeOrNull("replayed_at"));
  }
}
