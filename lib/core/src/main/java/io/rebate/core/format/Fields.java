package io.rebate.core.format;

import com.google.common.base.Utf8;
import io.rebate.core.Limits;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * The needed fields of one row, kept as the text that was sent, so no number passes through a
 * double. Each getter returns a value that the store can hold, or throws a {@link Refusal}.
 */
final class Fields {
  private static final Instant EARLIEST = Instant.parse("2000-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("2200-01-01T00:00:00Z");
  private static final BigDecimal MAX_FEN = BigDecimal.valueOf(Limits.MAX_FEN);
  private static final int MAX_NUMBER_LENGTH = 40;
  private static final Pattern ROUNDED_ID = Pattern.compile("\\d\\.\\d+[eE]\\+\\d+");

  /** An id that some tool kept in a double, and is short enough to have lost nothing there. */
  private static final Pattern EXACT_FLOAT = Pattern.compile("\\d{1,15}\\.0");

  private final Mapping mapping;
  private final Instant receivedAt;
  private final @Nullable String[] texts;
  private final @Nullable JsonToken[] tokens;
  private @Nullable String repeated;
  private boolean empty = true;

  Fields(Mapping mapping, Instant receivedAt) {
    this.mapping = mapping;
    this.receivedAt = receivedAt;
    texts = new String[mapping.fieldCount()];
    tokens = new JsonToken[mapping.fieldCount()];
  }

  /** Takes the parser's current value if the mapping needs this field. */
  boolean take(String field, JsonParser parser) {
    int slot = mapping.slot(field);
    if (slot < 0) {
      return false;
    }
    if (tokens[slot] != null) {
      repeated = field;
    }
    empty = false;
    tokens[slot] = parser.currentToken();
    if (parser.isExpectedStartArrayToken()) {
      for (int i = 0; parser.nextToken() != JsonToken.END_ARRAY; i++) {
        keep(slot, parser, i == 0);
      }
    } else {
      keep(slot, parser, true);
    }
    return true;
  }

  private void keep(int slot, JsonParser parser, boolean wanted) {
    String text = wanted ? parser.getValueAsString() : null;
    if (text != null && !text.isBlank() && !text.equals("--")) {
      texts[slot] = text;
    }
    parser.skipChildren();
  }

  boolean isEmpty() {
    return empty;
  }

  void refuseRepeats() {
    if (repeated != null) {
      throw new Refusal(repeated, "appears twice");
    }
  }

  /** Null, blank text and Taobao's "--" count as absent. */
  boolean has(String field) {
    return text(field) != null;
  }

  @Nullable String text(String field) {
    int slot = mapping.slot(field);
    JsonToken token = tokens[slot];
    if (token != null && token.isStructStart()) {
      throw new Refusal(field, "must be a single value, not an object or a list");
    }
    return texts[slot];
  }

  String required(String field) {
    String text = text(field);
    if (text == null) {
      throw new Refusal(field, "is missing");
    }
    return text;
  }

  Refusal refusal(String field, String cause) {
    return new Refusal(field, cause + ": " + Text.quoted(required(field)));
  }

  String id(String field) {
    return identifier(field, Limits.ID_BYTES);
  }

  String idOr(String field, String fallback) {
    return has(field) ? id(field) : fallback;
  }

  /** The id of an item, a shop, a category or a channel. */
  @Nullable String name(String field) {
    return has(field) ? identifier(field, Limits.NAME_BYTES) : null;
  }

  /** A name that may come as the first of a list. */
  @Nullable String firstName(String field) {
    int slot = mapping.slot(field);
    if (tokens[slot] != JsonToken.START_ARRAY) {
      return name(field);
    }
    String first = texts[slot];
    return first == null ? null : exact(field, first, Limits.NAME_BYTES);
  }

  /** A name in words. Sellers type these, so an odd character costs nobody an order. */
  @Nullable String label(String field) {
    String text = text(field);
    return text == null
        ? null
        : exact(field, Text.printable(text, Limits.NAME_BYTES + 1), Limits.NAME_BYTES);
  }

  @Nullable String title(String field) {
    String text = text(field);
    return text == null ? null : Text.storable(text, Limits.TITLE_LENGTH);
  }

  /** The field's value as a tag of this kind, or null if it names nobody. */
  @Nullable String tag(String kind, String field) {
    return has(field) ? tag(kind, field, identifier(field, Limits.TAG_BYTES)) : null;
  }

  static @Nullable String tag(String kind, String field, String value) {
    return value.isBlank() || value.equals("0")
        ? null
        : kind + exact(field, value, Limits.TAG_BYTES - kind.length());
  }

  /** Those of the tags that are present, in the order given. */
  static List<String> tags(@Nullable String... tags) {
    List<String> present = new ArrayList<>(tags.length);
    for (String tag : tags) {
      if (tag != null) {
        present.add(tag);
      }
    }
    return List.copyOf(present);
  }

  private String identifier(String field, int maxBytes) {
    String text = required(field);
    JsonToken token = tokens[mapping.slot(field)];
    if (token == JsonToken.VALUE_NUMBER_FLOAT && EXACT_FLOAT.matcher(text).matches()) {
      return text.substring(0, text.indexOf('.'));
    }
    if (token != JsonToken.VALUE_STRING && token != JsonToken.VALUE_NUMBER_INT) {
      throw refusal(field, "must be text or a whole number");
    }
    if (text.indexOf('+') > 0 && ROUNDED_ID.matcher(text).matches()) {
      throw refusal(field, "has lost digits, as in a spreadsheet");
    }
    return exact(field, text, maxBytes);
  }

  private static String exact(String field, String text, int maxBytes) {
    if (!Text.printable(text, text.length()).equals(text)) {
      throw new Refusal(field, "holds a control character or half a surrogate pair");
    }
    if (Utf8.encodedLength(text) > maxBytes) {
      throw new Refusal(field, "is longer than " + maxBytes + " bytes: " + Text.quoted(text));
    }
    return text;
  }

  long whole(String field) {
    try {
      return number(field).longValueExact();
    } catch (ArithmeticException _) {
      throw refusal(field, "is not a whole number of 64 bits");
    }
  }

  long wholeOrZero(String field) {
    return has(field) ? whole(field) : 0;
  }

  /** A status code. One too large for an int is unknown to every mapping. */
  int code(String field) {
    return Math.clamp(whole(field), Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  long fen(String field) {
    return amount(field, 0);
  }

  /** An amount sent in yuan, as fen. */
  long yuan(String field) {
    return amount(field, 2);
  }

  long yuanOrZero(String field) {
    return has(field) ? yuan(field) : 0;
  }

  private long amount(String field, int decimals) {
    BigDecimal fen = number(field).scaleByPowerOfTen(decimals);
    if (fen.signum() < 0) {
      throw refusal(field, "is negative");
    }
    if (fen.compareTo(MAX_FEN) > 0) {
      throw refusal(field, "is over the limit of " + Limits.MAX_FEN + " fen");
    }
    if (fen.scale() > 0 && fen.stripTrailingZeros().scale() > 0) {
      throw refusal(field, "has a fraction of a fen");
    }
    return fen.longValue();
  }

  private BigDecimal number(String field) {
    String text = required(field).strip();
    if (text.length() > MAX_NUMBER_LENGTH) {
      throw refusal(field, "is too long for a number");
    }
    BigDecimal number;
    try {
      number = new BigDecimal(text);
    } catch (NumberFormatException _) {
      throw refusal(field, "is not a number");
    }
    // Arithmetic on 1e999999999 would take minutes and gigabytes.
    if (number.scale() > MAX_NUMBER_LENGTH || number.scale() < -MAX_NUMBER_LENGTH) {
      throw refusal(field, "has an exponent out of range");
    }
    return number;
  }

  Instant time(String field) {
    try {
      return plausible(field, Times.parse(required(field).strip()));
    } catch (DateTimeException _) {
      throw refusal(field, "is not a time like 2026-11-11 00:00:07 or 2026-11-11T00:00:07+08:00");
    }
  }

  Instant timeOr(String field, Instant fallback) {
    return has(field) ? time(field) : fallback;
  }

  Instant epochSeconds(String field) {
    long seconds = Math.clamp(whole(field), 0, Instant.MAX.getEpochSecond());
    return plausible(field, Instant.ofEpochSecond(seconds));
  }

  /** Pinduoduo sends 0 or null for what has not happened yet. */
  Instant epochSecondsOr(String field, Instant fallback) {
    return wholeOrZero(field) == 0 ? fallback : epochSeconds(field);
  }

  private Instant plausible(String field, Instant time) {
    if (time.isBefore(EARLIEST)) {
      throw refusal(field, "is before the year 2000");
    }
    // A producer sets its record's time, and may be as wrong about that as about the row's.
    if (!time.isBefore(LATEST) || time.minus(Limits.CLOCK_LEAD).isAfter(receivedAt)) {
      throw refusal(field, "is more than a day in the future");
    }
    return time;
  }
}
