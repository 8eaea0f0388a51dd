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
    switch (stored(value)) {
      case null -> sql.append("NULL");
      case Long number -> sql.append(number.longValue());
      case Integer number -> sql.append(number.intValue());
      case Boolean flag -> sql.append(flag ? '1' : '0');
      case String text when PLAIN.matchesAllOf(text) -> sql.append('\'').append(text).append('\'');
      case String text -> appendHex(sql, text.getBytes(UTF_8));
      case Object bytes -> appendHex(sql, (byte[]) bytes);
    }
  }

  private static void appendHex(StringBuilder sql, byte[] bytes) {
    sql.append("x'").append(HexFormat.of().formatHex(bytes)).append('\'');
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
