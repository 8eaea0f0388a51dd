package io.rebate.core.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one request body or Kafka record held.
 *
 * @param rows in their order of arrival; people count them from 1
 */
public record Payload(List<Row> rows, Page page) {
  /** Leaves room for a record's key and headers within the topics' limit. */
  public static final int MAX_BYTES = 8_000_000;

  public static final int MAX_ROWS = 10_000;

  /** Of objects and arrays, the envelope's included. */
  public static final int MAX_DEPTH = 64;

  public static final int MAX_FIELD_NAME_BYTES = 1_000;

  /** What the envelope says of further pages; null where it says nothing. */
  public record Page(@Nullable String cursor, @Nullable Boolean hasMore, @Nullable Long total) {
    static final Page NONE = new Page(null, null, null);
  }
}
