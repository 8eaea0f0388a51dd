package io.rebate.store.pull;

import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The gaps that pullers have met. One stays open until a sweep or the operator closes it. */
public record Gaps(Jdbi jdbi) {
  private static final int MOST_LISTED = 1000;
  private static final Row.Reader<Open> OPEN =
      row ->
          new Open(
              row.number("id"),
              new Gap(
                  new FeedId(row.text("network"), row.text("feed")),
                  row.constant("cause", Gap.Cause.class),
                  row.time("starts_at"),
                  row.time("ends_at")),
              row.time("swept_to"));

  /** A crowded gap's sweep has read the orders created up to {@code sweptTo}. */
  public record Open(long id, Gap gap, Instant sweptTo) {}

  /** False if it was known already. */
  public boolean add(Gap gap) {
    if (gap.cause() == Gap.Cause.MISCOUNTED && extend(gap)) {
      return false;
    }
    String insert =
        "INSERT IGNORE INTO pull_gaps (network, feed, cause, starts_at, ends_at)"
            + " VALUES (?, ?, ?, ?, ?)";
    FeedId feed = gap.feed();
    return jdbi.withHandle(sql ->
        sql.execute(insert, feed.network(), feed.name(), gap.cause(), gap.from(), gap.to()) == 1);
  }

  /** A count that stays wrong would otherwise open a gap each round, and bury the others. */
  private boolean extend(Gap gap) {
    String update =
        "UPDATE pull_gaps SET ends_at = GREATEST(ends_at, ?) WHERE closed = FALSE"
            + " AND network = ? AND feed = ? AND cause = ? AND ? BETWEEN starts_at AND ends_at";
    FeedId feed = gap.feed();
    return jdbi.withHandle(sql ->
        sql.execute(update, gap.to(), feed.network(), feed.name(), gap.cause(), gap.from()) > 0);
  }

  /** Newest first. */
  public List<Open> open() {
    return list("");
  }

  public List<Open> toSweep(FeedId feed) {
    return list(
        " AND network = ? AND feed = ? AND cause = ?",
        feed.network(),
        feed.name(),
        Gap.Cause.CROWDED);
  }

  /** Closes those that the sweep has passed. */
  public void swept(List<Open> gaps, Instant to) {
    jdbi.useHandle(sql ->
        sql.createUpdate(
                "UPDATE pull_gaps SET swept_to = GREATEST(swept_to, :to),"
                    + " closed = closed OR ends_at < :to WHERE id IN (<ids>)")
            .bind("to", to)
            .bindList("ids", gaps.stream().map(Open::id).toList())
            .execute());
  }

  /** False if there is no such gap. */
  public static boolean close(Handle sql, long id) {
    return sql.execute("UPDATE pull_gaps SET closed = TRUE WHERE id = ?", id) == 1;
  }

  private List<Open> list(String condition, Object... values) {
    String query =
        "SELECT * FROM pull_gaps WHERE closed = FALSE%s ORDER BY id DESC LIMIT %d"
            .formatted(condition, MOST_LISTED);
    return jdbi.withHandle(sql -> sql.select(query, values).map(Row.as(OPEN)).list());
  }
}
