package io.rebate.store.pull;

import io.rebate.store.Database;
import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** How far each feed has been read, and what holds it up. */
public record Cursors(Jdbi jdbi) {
  private static final String STANDINGS =
      """
      SELECT f.*, l.holder FROM pull_feeds f
      LEFT JOIN pull_leases l ON l.network = f.network AND l.expires_at > %s
      ORDER BY f.network, f.feed
      """
          .formatted(Database.NOW);
  private static final String OF_FEED = " WHERE network = ? AND feed = ?";

  /** Each span is read once by each. */
  public enum Pass {
    FIRST,
    SECOND,
    LAST;

    private String column() {
      return name().toLowerCase(Locale.ROOT) + "_pass_to";
    }
  }

  /** The latest failure, and since when there has been one of its kind. */
  public record Fault(String kind, String message, Instant since) {}

  /** The puller is the gateway that holds the network's lease. */
  public record Standing(
      FeedId feed,
      @Nullable String puller,
      Instant firstPassTo,
      Instant secondPassTo,
      Instant lastPassTo,
      @Nullable Fault fault) {}

  /** A feed that has been pulled before keeps its cursors. */
  public void begin(FeedId feed, Instant at) {
    execute(
        "INSERT INTO pull_feeds (network, feed, first_pass_to, second_pass_to, last_pass_to)"
            + " VALUES (?, ?, ?, ?, ?) ON DUPLICATE KEY UPDATE feed = feed",
        feed.network(),
        feed.name(),
        at,
        at,
        at);
  }

  public Instant find(FeedId feed, Pass pass) {
    return jdbi.withHandle(sql ->
        sql.select("SELECT * FROM pull_feeds" + OF_FEED, feed.network(), feed.name())
            .map(Row.as(row -> row.time(pass.column())))
            .one());
  }

  /** Never moves back, so a puller that has lost its lease can do no harm. */
  public void advance(FeedId feed, Pass pass, Instant to) {
    String move = "UPDATE pull_feeds SET %1$s = GREATEST(%1$s, ?)".formatted(pass.column());
    execute(move + OF_FEED, to, feed.network(), feed.name());
  }

  public void setFault(FeedId feed, @Nullable Fault fault) {
    execute(
        "UPDATE pull_feeds SET fault_kind = ?, fault = LEFT(?, 500), fault_since = ?" + OF_FEED,
        fault == null ? null : fault.kind(),
        fault == null ? null : fault.message(),
        fault == null ? null : fault.since(),
        feed.network(),
        feed.name());
  }

  public List<Standing> standings() {
    Row.Reader<Standing> standing =
        row ->
            new Standing(
                new FeedId(row.text("network"), row.text("feed")),
                row.textOrNull("holder"),
                row.time(Pass.FIRST.column()),
                row.time(Pass.SECOND.column()),
                row.time(Pass.LAST.column()),
                row.textOrNull("fault") == null
                    ? null
                    : new Fault(
                        row.text("fault_kind"), row.text("fault"), row.time("fault_since")));
    return jdbi.withHandle(sql -> sql.select(STANDINGS).map(Row.as(standing)).list());
  }

  private void execute(String statement, @Nullable Object... values) {
    jdbi.useHandle(sql -> sql.execute(statement, values));
  }
}
