package io.rebate.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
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
              ? Optional.of(
                  (position, statement, context) -> statement.setObject(position, stored(value)))
              : Optional.empty();

  private static final CharMatcher PLAIN =
      CharMatcher.inRange('0', '9')
          .or(CharMatcher.inRange('a', 'z'))
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.anyOf(":_-"))
          .precomputed();

  private Values() {}

  /**
   * Writes a value into a bulk statement, where the driver's binding would cost a third of a
   * booking's time. Nothing is escaped: text with any but the plainest characters goes as hex, so
   * it stays text in every SQL mode and character set.
   */
  static void append(StringBuilder sql, @Nullable Object value) {
    Object stored = stored(value);
    if (stored == null) {
      sql.append("NULL");
    } else if (stored instanceof Long || stored instanceof Integer) {
      sql.append(((Number) stored).longValue());
    } else if (stored instanceof Boolean flag) {
      sql.append(flag ? '1' : '0');
    } else if (stored instanceof String text && PLAIN.matchesAllOf(text)) {
      sql.append('\'').append(text).append('\'');
    } else {
      byte[] bytes = stored instanceof String text ? text.getBytes(UTF_8) : (byte[]) stored;
      sql.append("x'").append(HexFormat.of().formatHex(bytes)).append('\'');
    }
  }

  private static @Nullable Object stored(@Nullable Object value) {
    if (value instanceof Instant time) {
      return time.toEpochMilli();
    }
    if (value instanceof Duration duration) {
      return duration.toMillis();
    }
    return value instanceof Enum<?> constant ? constant.name().toLowerCase(Locale.ROOT) : value;
  }
}
