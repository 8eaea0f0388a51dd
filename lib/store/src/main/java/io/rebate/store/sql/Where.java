package io.rebate.store.sql;

import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The conditions of a list's query. A filter that the caller left out adds none. */
public final class Where {
  private final List<String> conditions = new ArrayList<>(List.of("TRUE"));
  private final List<Object> values = new ArrayList<>();

  /** Adds a condition with one {@code ?}, unless its value is null. */
  public Where and(String condition, @Nullable Object value) {
    if (value != null) {
      conditions.add(condition);
      values.add(value);
    }
    return this;
  }

  /** Runs a query that has {@code WHERE %s}. */
  public <T> List<T> list(Handle sql, String query, int limit, Row.Reader<T> reader) {
    String whole = query.formatted(String.join(" AND ", conditions)) + " LIMIT " + limit;
    return sql.select(whole, values.toArray()).map(Row.as(reader)).list();
  }
}
