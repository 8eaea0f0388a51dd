package io.rebate.service.http;

import com.google.common.primitives.Longs;
import org.jspecify.annotations.Nullable;

/** Reads the values in a path or a query. */
public final class Params {
  private Params() {}

  /** A user id or the like, or a 400 that names the parameter. */
  public static long positive(String name, @Nullable String text) {
    long number = positiveOrZero(text);
    if (number == 0) {
      throw Problem.invalidParameter(name, "must be a positive 64-bit integer");
    }
    return number;
  }

  /** The positive 64-bit integer that the text spells in ASCII digits, else 0. */
  public static long positiveOrZero(@Nullable String text) {
    Long number = text == null ? null : Longs.tryParse(text);
    return number == null ? 0 : Math.max(0, number);
  }
}
