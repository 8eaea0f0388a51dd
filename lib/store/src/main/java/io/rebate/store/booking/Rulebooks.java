package io.rebate.store.booking;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.rebate.core.Json;
import io.rebate.core.rulebook.Channels;
import io.rebate.core.rulebook.RuleIndex;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.store.Database;
import io.rebate.store.Locking;
import io.rebate.store.sql.Row;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Every version of the rulebook. A version never changes, so it is indexed once. Thread-safe. */
public final class Rulebooks {
  private static final String VERSIONS =
      "SELECT version, in_force_from, published_at FROM rulebooks ORDER BY version DESC";

  private static final int BYTES_PER_RULE = 550;

  private final Cache<Long, RuleIndex> indexes =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(
              Math.max(
                  Rulebook.MAX_RULES + Channels.MOST,
                  Runtime.getRuntime().maxMemory() / 8 / BYTES_PER_RULE))
          .<Long, RuleIndex>weigher((version, index) -> index.rulebook().size())
          .build();

  private volatile List<Version> newestFirst = List.of();

  /** {@code inForceFrom} is the epoch for "ever". */
  public record Version(long number, Instant inForceFrom, Instant publishedAt) {}

  /** The answer to {@link #publish}. */
  public sealed interface Outcome {}

  /** The rulebook is stored, as the newest version. */
  public record Published(Version version, Rulebook rulebook) implements Outcome {}

  /** Another version was published since the one that the editor read. */
  public record Stale(long newest) implements Outcome {}

  /** A version can't come into force later than it is published. */
  public record InTheFuture() implements Outcome {}

  public static void storeStarter(Handle sql, Rulebook starter) {
    sql.execute(
        "INSERT INTO rulebooks (version, in_force_from, published_at, document) VALUES (0, 0, "
            + Database.NOW
            + ", ?) ON DUPLICATE KEY UPDATE version = version",
        (Object) pack(starter));
  }

  /**
   * Stores a new version. It must be the first thing that its transaction does. One that leaves out
   * its risk limits keeps those of the version before: only an empty {@code risk} lifts them.
   *
   * @param effectiveFrom by default now, or ever for the first version published
   * @param expected the version that it must follow, if any
   */
  public static Outcome publish(
      Transaction transaction,
      Rulebook rulebook,
      @Nullable Instant effectiveFrom,
      @Nullable Long expected) {
    Handle sql = transaction.sql();
    // Packed before the lock, which holds all booking back.
    long seen = newest(sql).number();
    Rulebook whole = withRiskOf(transaction, seen, rulebook);
    byte[] document = pack(sql, whole);
    Controls controls = Controls.lock(sql);
    long newest = controls.rulebookVersion();
    if (expected != null && expected != newest) {
      return new Stale(newest);
    }
    Instant from =
        effectiveFrom != null ? effectiveFrom : newest == 0 ? Instant.EPOCH : controls.now();
    if (from.isAfter(controls.now())) {
      return new InTheFuture();
    }
    if (newest != seen && rulebook.risk() == null) {
      whole = withRiskOf(transaction, newest, rulebook);
      document = pack(sql, whole);
    }
    Version version = new Version(newest + 1, from, controls.now());
    sql.execute(
        "INSERT INTO rulebooks (version, in_force_from, published_at, document) VALUES (?, ?, ?, ?)",
        version.number(),
        version.inForceFrom(),
        version.publishedAt(),
        document);
    sql.execute("UPDATE controls SET rulebook_version = ?", version.number());
    transaction.published(version.number());
    return new Published(version, whole);
  }

  private static Rulebook withRiskOf(Transaction transaction, long version, Rulebook next) {
    return next.risk() != null ? next : next.withRisk(transaction.rulebook(version).risk());
  }

  public static Version newest(Handle sql) {
    return sql.select(VERSIONS + " LIMIT 1").map(Row.as(Rulebooks::version)).one();
  }

  /** The versions up to a number, newest first. */
  public static List<Version> history(Handle sql, long upTo, int limit) {
    return sql.select(
            "SELECT version, in_force_from, published_at FROM rulebooks WHERE version <= ?"
                + " ORDER BY version DESC LIMIT ?",
            upTo,
            limit)
        .map(Row.as(Rulebooks::version))
        .list();
  }

  /** The rules of a version that exists. */
  public RuleIndex index(Handle sql, long version) {
    RuleIndex index = indexes.getIfPresent(version);
    return index != null ? index : Locking.unhurried(sql, () -> load(sql, version));
  }

  /** One at a time: a large rulebook indexed by every waiting request would exhaust the heap. */
  private synchronized RuleIndex load(Handle sql, long version) {
    RuleIndex index = indexes.getIfPresent(version);
    if (index == null) {
      byte[] document =
          sql.select("SELECT document FROM rulebooks WHERE version = ?", version)
              .map(Row.as(row -> row.bytes("document")))
              .one();
      index = new RuleIndex(version, unpack(document));
      indexes.put(version, index);
    }
    return index;
  }

  /** The newest version, up to {@code newest}, that was in force at a time. */
  long inForceAt(Handle sql, long newest, Instant time) {
    List<Version> versions = newestFirst;
    if (versions.isEmpty() || versions.getFirst().number() != newest) {
      versions = sql.select(VERSIONS).map(Row.as(Rulebooks::version)).list();
      newestFirst = versions;
    }
    for (Version version : versions) {
      if (!version.inForceFrom().isAfter(time)) {
        return version.number();
      }
    }
    throw new IllegalStateException("no rulebook is stored: run `rebate migrate`");
  }

  private static byte[] pack(Handle sql, Rulebook rulebook) {
    return Locking.unhurried(sql, () -> pack(rulebook));
  }

  /** Compressed, or the largest would not fit in a server's default packet. */
  private static byte[] pack(Rulebook rulebook) {
    ByteArrayOutputStream document = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(document)) {
      gzip.write(Json.bytes(rulebook));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return document.toByteArray();
  }

  private static Rulebook unpack(byte[] document) {
    try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(document))) {
      return Rulebook.read(gzip.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Version version(Row row) throws SQLException {
    return new Version(row.number("version"), row.time("in_force_from"), row.time("published_at"));
  }
}
