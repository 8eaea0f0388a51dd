package io.rebate.e2e.drill;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** One line of the verdict: what was judged, and each breach that was found. */
record Check(String name, String summary, List<String> breaches) {
  @FormatMethod
  static Check of(
      String name, Collection<String> breaches, @FormatString String summary, Object... figures) {
    return new Check(name, String.format(Locale.ROOT, summary, figures), List.copyOf(breaches));
  }
}
