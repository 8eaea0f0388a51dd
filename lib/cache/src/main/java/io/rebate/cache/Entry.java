package io.rebate.cache;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.HexFormat;
import java.util.List;

/**
 * What one key holds.
 *
 * @param version that of the account, order or product, read no later than the parts
 * @param note a few words for the view's own use, such as an order's owner
 * @param parts a Hash's one answer, or a ZSet's members, highest first; none means "not found"
 */
public record Entry(long version, String note, List<byte[]> parts) {
  public static final Entry NOT_FOUND = new Entry(0, "", List.of());

  private static final int SCORE_DIGITS = 16;

  /** How Redis holds an entry. */
  public enum Shape {
    HASH,
    /** Each part starts with its {@link #sortable} score. */
    ZSET
  }

  public static Entry of(long version, String note, byte[] answer) {
    return new Entry(version, note, List.of(answer));
  }

  /** The number as text that sorts as the numbers do. */
  public static String sortable(long score) {
    return HexFormat.of().toHexDigits(score ^ Long.MIN_VALUE);
  }

  /** The number at the start of text made by {@link #sortable}. */
  public static long score(String sortable) {
    return HexFormat.fromHexDigitsToLong(sortable, 0, SCORE_DIGITS) ^ Long.MIN_VALUE;
  }

  static long score(byte[] member) {
    return score(new String(member, 0, SCORE_DIGITS, US_ASCII));
  }

  public int bytes() {
    int bytes = note.length();
    for (byte[] part : parts) {
      bytes += part.length;
    }
    return bytes;
  }
}
