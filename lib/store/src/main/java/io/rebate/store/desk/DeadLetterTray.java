package io.rebate.store.desk;

import io.rebate.store.Locking;
import io.rebate.store.sql.Row;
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

  private final Jdbi jdbi;

  public DeadLetterTray(Jdbi jdbi) {
    this.jdbi = jdbi;
  }

  public Optional<Letter> find(long id) {
    return jdbi.withHandle(
        sql ->
            sql.select("SELECT * FROM dead_letters WHERE id = ?", id)
                .map(Row.as(DeadLetterTray::read))
                .findOne());
  }

  /** Those that wait, or else the replayed ones, of one network or all; newest first. */
  public List<Letter> list(@Nullable String network, boolean replayed, long beforeId, int limit) {
    String query =
        "SELECT * FROM dead_letters WHERE replayed_at IS "
            + (replayed ? "NOT NULL" : "NULL")
            + " AND (? IS NULL OR network = ?) AND id < ? ORDER BY id DESC LIMIT ?";
    return jdbi.withHandle(
        sql ->
            sql.select(query, network, network, beforeId, limit)
                .map(Row.as(DeadLetterTray::read))
                .list());
  }

  public void markReplayed(List<Long> ids, Instant at, String actor) {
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
                "dead-letters.replay",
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
