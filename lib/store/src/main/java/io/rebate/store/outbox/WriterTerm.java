package io.rebate.store.outbox;

import io.rebate.core.Json;
import io.rebate.core.message.Epoch;
import io.rebate.store.Database;
import io.rebate.store.sql.Row;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;

/**
 * One cache-writer's turn at the outbox. The term's number fences it: once another has taken over,
 * it can remove no row and record no epoch. No statement leaves a lock behind, so a frozen writer
 * holds up nobody.
 */
public final class WriterTerm {
  private static final String IS_MINE = "(SELECT term FROM cache_writer) = :term";

  private final Jdbi jdbi;
  private final long number;
  private final Duration length;

  private WriterTerm(Jdbi jdbi, long number, Duration length) {
    this.jdbi = jdbi;
    this.number = number;
    this.length = length;
  }

  /** Begins the next term, if the last has run out. */
  public static Optional<WriterTerm> begin(Jdbi jdbi, Duration length) {
    String over = "held_until < " + Database.NOW;
    String take =
        "UPDATE cache_writer SET term = term + 1, held_until = %s + ? WHERE term = ? AND %s"
            .formatted(Database.NOW, over);
    return jdbi.withHandle(sql ->
        sql.select("SELECT term FROM cache_writer WHERE " + over)
            .mapTo(long.class)
            .findOne()
            .filter(last -> sql.execute(take, length, last) == 1)
            .map(last -> new WriterTerm(jdbi, last + 1, length)));
  }

  /** Extends the term by its length. False if another has taken over. */
  public boolean renew() {
    return update("held_until = " + Database.NOW + " + ?", length);
  }

  /** Lets a standby take over at once. */
  public void end() {
    update("held_until = ?", 0);
  }

  /** True also when the term has run out, as long as nobody has taken over. */
  public boolean isLatest() {
    return jdbi.withHandle(sql ->
        sql.createQuery("SELECT " + IS_MINE).bind("term", number).mapTo(boolean.class).one());
  }

  /** The epoch as last recorded, in this term or an earlier. */
  public Epoch epoch() {
    return jdbi.withHandle(sql ->
        sql.select("SELECT epoch FROM cache_writer WHERE epoch IS NOT NULL")
            .map(Row.as(row -> Json.read(row.bytes("epoch"), Epoch.class)))
            .findOne()
            .orElse(Epoch.WITHOUT_REDIS));
  }

  /** False if another has taken over. */
  public boolean record(Epoch epoch) {
    return update("epoch = ?", Json.bytes(epoch));
  }

  /** The outbox's ids above one, in their own order, which is not that of the commits. */
  public List<Long> outboxIds(long afterId, int limit) {
    return jdbi.withHandle(sql ->
        sql.select("SELECT id FROM outbox WHERE id > ? ORDER BY id LIMIT ?", afterId, limit)
            .mapTo(long.class)
            .list());
  }

  /** Hands over the invalidations of those rows that are still there. */
  public List<byte[]> invalidations(List<Long> ids) {
    return jdbi.withHandle(sql ->
        sql.createQuery("SELECT invalidation FROM outbox WHERE id IN (<ids>)")
            .bindList("ids", ids)
            .map(Row.as(row -> row.bytes("invalidation")))
            .list());
  }

  /** Removes nothing if another has taken over: its epoch may not have had these deletes. */
  public void remove(List<Long> ids) {
    jdbi.useHandle(sql ->
        sql.createUpdate("DELETE FROM outbox WHERE id IN (<ids>) AND " + IS_MINE)
            .bindList("ids", ids)
            .bind("term", number)
            .execute());
  }

  private boolean update(String assignment, Object value) {
    String statement = "UPDATE cache_writer SET " + assignment + " WHERE term = ?";
    return jdbi.withHandle(sql -> sql.execute(statement, value, number)) == 1;
  }
}
