package io.rebate.core.format;

import io.rebate.core.ChinaTime;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Reads RFC 3339 times, and the networks' own, which have a space for the T and no zone. */
final class Times {
  private static final String NETWORK_SHAPE = "0000-00-00 00:00:00";
  private static final int DATE_LENGTH = 10;
  private static final DateTimeFormatter ANY_SHAPE =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .optionalEnd()
          .parseDefaulting(ChronoField.OFFSET_SECONDS, ChinaTime.ZONE.getTotalSeconds())
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Times() {}

  /** The time in whole milliseconds, or a {@link DateTimeException}. */
  static Instant parse(String text) {
    if (hasNetworkShape(text)) {
      // A formatter would take as long as all the rest of the row.
      return LocalDateTime.of(
              pair(text, 0) * 100 + pair(text, 2),
              pair(text, 5),
              pair(text, 8),
              pair(text, 11),
              pair(text, 14),
              pair(text, 17))
          .toInstant(ChinaTime.ZONE);
    }
    String iso =
        text.indexOf(' ') == DATE_LENGTH
            ? text.substring(0, DATE_LENGTH) + 'T' + text.substring(DATE_LENGTH + 1)
            : text;
    return OffsetDateTime.parse(iso, ANY_SHAPE).toInstant().truncatedTo(ChronoUnit.MILLIS);
  }

  private static boolean hasNetworkShape(String text) {
    boolean fits = text.length() == NETWORK_SHAPE.length();
    for (int i = 0; fits && i < text.length(); i++) {
      char c = text.charAt(i);
      fits = NETWORK_SHAPE.charAt(i) == (c >= '0' && c <= '9' ? '0' : c);
    }
    return fits;
  }

  private static int pair(String text, int at) {
    return (text.charAt(at) - '0') * 10 + (text.charAt(at + 1) - '0');
  }
}
