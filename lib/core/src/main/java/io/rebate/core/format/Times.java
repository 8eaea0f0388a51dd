package io.rebate.core.format;

import io.rebate.core.ChinaTime;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads RFC 3339 times, and the networks' own, which have a space for the T and no zone. */
final class Times {
  private static final String CLOCK = "0000-00-00 00:00:00";
  private static final Pattern USUAL_END =
      Pattern.compile("(?:\\.(\\d{3})\\d{0,6})?(Z|[+-]\\d\\d:\\d\\d)");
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
    // The usual shapes go by hand: a formatter would take as long as all the rest of the row.
    if (startsWithClock(text)) {
      if (text.length() == CLOCK.length()) {
        return clock(text).toInstant(ChinaTime.ZONE);
      }
      Matcher end = USUAL_END.matcher(text).region(CLOCK.length(), text.length());
      if (end.matches()) {
        int millis = end.group(1) == null ? 0 : Integer.parseInt(end.group(1));
        return clock(text).toInstant(ZoneOffset.of(end.group(2))).plusMillis(millis);
      }
    }
    return parseAnyShape(text);
  }

  static Instant parseAnyShape(String text) {
    String iso =
        text.indexOf(' ') == DATE_LENGTH
            ? text.substring(0, DATE_LENGTH) + 'T' + text.substring(DATE_LENGTH + 1)
            : text;
    return OffsetDateTime.parse(iso, ANY_SHAPE).toInstant().truncatedTo(ChronoUnit.MILLIS);
  }

  private static boolean startsWithClock(String text) {
    boolean fits = text.length() >= CLOCK.length();
    for (int i = 0; fits && i < CLOCK.length(); i++) {
      char c = text.charAt(i);
      fits = CLOCK.charAt(i) == (c >= '0' && c <= '9' ? '0' : c == 'T' ? ' ' : c);
    }
    return fits;
  }

  private static LocalDateTime clock(String text) {
    int year = pair(text, 0) * 100 + pair(text, 2);
    return LocalDateTime.of(
        year, pair(text, 5), pair(text, 8), pair(text, 11), pair(text, 14), pair(text, 17));
  }

  private static int pair(String text, int at) {
    return (text.charAt(at) - '0') * 10 + (text.charAt(at + 1) - '0');
  }
}
