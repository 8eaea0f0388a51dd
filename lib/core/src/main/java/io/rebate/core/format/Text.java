package io.rebate.core.format;

import java.util.function.IntPredicate;

/** Makes strangers' text fit to store and to show. */
final class Text {
  private Text() {}

  static boolean isLineBreak(int c) {
    return c == '\n' || c == '\r';
  }

  static boolean isSpace(int c) {
    return c == ' ' || c == '\t' || isLineBreak(c);
  }

  /** At most {@code length} code points, all of which UTF-8 can hold. */
  static String storable(String text, int length) {
    return clean(text, length, Text::isLoneSurrogate);
  }

  /** Like {@link #storable}, and safe in one line of a log or on a terminal. */
  static String printable(String text, int length) {
    return clean(text, length, c -> isLoneSurrogate(c) || Character.isISOControl(c));
  }

  /** A value, as a message shows it. */
  static String quoted(String text) {
    String shown = printable(text, 40);
    return '"' + shown + (shown.length() < text.length() ? "...\"" : "\"");
  }

  private static boolean isLoneSurrogate(int codePoint) {
    return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
  }

  private static String clean(String text, int length, IntPredicate unfit) {
    boolean fit = text.length() <= length;
    for (int i = 0; fit && i < text.length(); i++) {
      fit = !unfit.test(text.charAt(i));
    }
    if (fit) {
      return text;
    }
    int[] kept = text.codePoints().limit(length).map(c -> unfit.test(c) ? 0xFFFD : c).toArray();
    return new String(kept, 0, kept.length);
  }
}
