package io.rebate.gateway.api;

import io.rebate.core.ChinaTime;
import io.vertx.core.buffer.Buffer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;
import tools.jackson.dataformat.csv.CsvWriteFeature;

/** A CSV file for a spreadsheet: Chinese text, long ids and users' words all stay as they are. */
public final class Sheet {
  private static final ObjectWriter ROWS =
      new CsvMapper()
          .writer(CsvSchema.emptySchema().withLineSeparator("\r\n"))
          .with(CsvWriteFeature.ALWAYS_QUOTE_STRINGS);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ChinaTime.ZONE);
  private static final Pattern FORMULA = Pattern.compile("(?U)[\\t\\r\\n]|\\s*[-=+@－＝＋＠]");
  private static final Pattern NUMBER = Pattern.compile("(?U)\\s*\\.?\\d");

  /** Without the mark, Excel reads the file in the machine's own code page. */
  private final Buffer file = Buffer.buffer("\uFEFF");

  public Sheet(List<String> headings) {
    add(headings.toArray());
  }

  /** Takes numbers, days, times, enums, text and nulls. Pass an id as text. */
  public void add(@Nullable Object... cells) {
    file.appendBytes(ROWS.writeValueAsBytes(Stream.of(cells).map(Sheet::cell).toArray()));
  }

  public static BigDecimal yuan(long fen) {
    return BigDecimal.valueOf(fen, 2);
  }

  public Reply download(String name) {
    return new Reply(200, Map.of("Content-Type", "text/csv; charset=utf-8"), file)
        .withHeader("Content-Disposition", "attachment; filename=\"" + name + ".csv\"");
  }

  private static Object cell(@Nullable Object value) {
    return switch (value) {
      case null -> "";
      case Number number -> number;
      case LocalDate day -> day.toString();
      case Instant time -> TIME.format(time);
      case Enum<?> constant -> constant.name().toLowerCase(Locale.ROOT);
      default -> asText(value.toString());
    };
  }

  private static String asText(String text) {
    if (FORMULA.matcher(text).lookingAt()) {
      return "'" + text;
    }
    // Read as a number, an id would lose its leading zeros and every digit after the 15th.
    return NUMBER.matcher(text).lookingAt() ? "\t" + text : text;
  }
}
