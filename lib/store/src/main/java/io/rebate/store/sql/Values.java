package io.rebate.store.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.argument.ArgumentFactory;
import org.jspecify.annotations.Nullable;

/** How values are stored: times and durations as milliseconds, enums in lower case. */
public final class Values {
  /** Has Jdbi's statements bind values the same way. */
  public static final ArgumentFactory ARGUMENTS =
      (type, value, config) ->
          value instanceof Instant || value instanceof Duration || value instanceof Enum
              ? Optional.of((position, statement, context) -> bind(statement, position, value))
              : Optional.empty();

  private Values() {}

  static void bind(PreparedStatement statement, int position, @Nullable Object value)
      throws SQLException {
    if (value == null) {
      statement.setNull(position, Types.NULL);
    } else if (value instanceof String text) {
      statement.setString(position, text);
    } else if (value instanceof Long number) {
      statement.setLong(position, number);
    } else if (value instanceof Instant time) {
      statement.setLong(position, time.toEpochMilli());
    } else if (value instanceof Duration duration) {
      statement.setLong(position, duration.toMillis());
    } else if (value instanceof Enum<?> constant) {
      statement.setString(position, constant.name().toLowerCase(Locale.ROOT));
    } else {
      statement.setObject(position, value);
    }
  }
}
