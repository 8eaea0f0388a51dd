package io.rebate.e2e.drill;

import com.google.errorprone.annotations.FormatMethod;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** Prints what happens, with the seconds since the start, and then the verdict. */
final class Timeline {
  private static final int BREACHES_SHOWN = 5;

  private final PrintStream out;
  private final long startNanos = System.nanoTime();

  Timeline(PrintStream out) {
    this.out = out;
  }

  static double seconds(long nanos) {
    return nanos / 1e9;
  }

  @FormatMethod
  void note(String format, Object... values) {
    String text = String.format(Locale.ROOT, format, values);
    out.println(
        String.format(Locale.ROOT, "%6.1f s  %s", seconds(System.nanoTime() - startNanos), text));
  }

  /** Returns whether every check passed. */
  boolean verdict(int seed, List<Check> checks) {
    out.println();
    for (Check check : checks) {
      List<String> breaches = check.breaches();
      out.printf(
          "%-6s  %-12s  %s%n", breaches.isEmpty() ? "ok" : "BREACH", check.name(), check.summary());
      breaches.stream().limit(BREACHES_SHOWN).forEach(breach -> out.println("          " + breach));
      if (breaches.size() > BREACHES_SHOWN) {
        out.println("          and " + (breaches.size() - BREACHES_SHOWN) + " more");
      }
    }
    boolean passed = checks.stream().allMatch(check -> check.breaches().isEmpty());
    out.println();
    out.println("seed " + seed + (passed ? ": every check passed" : ": THE DRILL FAILED"));
    return passed;
  }
}
