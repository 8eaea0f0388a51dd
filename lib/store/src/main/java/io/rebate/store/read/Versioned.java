package io.rebate.store.read;

import io.rebate.store.sql.Row;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.statement.Query;

/** Some of a user's rows, and the account's version as the same statement saw it. */
public record Versioned<T>(long version, List<T> rows) {
  /** Wraps a page's SELECT so that the version comes back also when the page is empty. */
  static String withAccountVersion(String page, String order) {
    return """
    SELECT a.version AS account_version, page.*
    FROM accounts a LEFT JOIN (%s ORDER BY %s LIMIT :limit) page ON TRUE
    WHERE a.user_id = :user ORDER BY %s
    """
        .formatted(page, order, order);
  }

  /** {@code keyColumn} is one that only an empty page leaves null. */
  static <T> Versioned<T> read(Query query, String keyColumn, Row.Reader<T> reader) {
    List<T> rows = new ArrayList<>();
    List<Long> versions =
        query
            .map(
                Row.as(row -> {
                  if (row.numberOrNull(keyColumn) != null) {
                    rows.add(reader.read(row));
                  }
                  return row.number("account_version");
                }))
            .list();
    return new Versioned<>(versions.isEmpty() ? 0 : versions.getFirst(), rows);
  }
}
