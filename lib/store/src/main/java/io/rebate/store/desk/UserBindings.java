package io.rebate.store.desk;

import io.rebate.store.sql.Row;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A user's bindings, ended ones and claims too. */
public final class UserBindings {
  /** A binding's key. */
  public record Place(String network, String tag, int span) {
    public static final Place START = new Place("", "", 0);
  }

  /** {@code until} is null while it lasts. */
  public record Held(Place place, Instant from, @Nullable Instant until) {}

  private UserBindings() {}

  /** By network, then tag. */
  public static List<Held> list(Handle sql, long userId, Place after, int limit) {
    return sql.select(
            "SELECT * FROM bindings FORCE INDEX (by_user) WHERE user_id = ?"
                + " AND (network, tag, span) > (?, ?, ?) ORDER BY network, tag, span LIMIT ?",
            userId,
            after.network(),
            after.tag(),
            after.span(),
            limit)
        .map(
            Row.as(row ->
                new Held(
                    new Place(row.text("network"), row.text("tag"), row.integer("span")),
                    row.time("valid_from"),
                    row.timeOrNull("valid_until"))))
        .list();
  }
}
