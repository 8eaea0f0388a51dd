package io.rebate.bench;

import com.google.common.math.Quantiles;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One benchmark's medians, and the runs behind them. */
public record Result(
    String name,
    String unit,
    double ours,
    double baseline,
    double ratio,
    List<Double> ourRuns,
    List<Double> baselineRuns) {

  /** Baseline and ratio are 0 if no baseline ran. */
  public static Result of(String name, String unit, List<Double> ours, List<Double> baseline) {
    double our = Quantiles.median().compute(ours);
    double their = baseline.isEmpty() ? 0 : Quantiles.median().compute(baseline);
    return new Result(name, unit, our, their, their == 0 ? 0 : our / their, ours, baseline);
  }

  @Override
  public String toString() {
    String line = String.format(Locale.ROOT, "%-20s %s %s", name, spread(ours, ourRuns), unit);
    return baselineRuns.isEmpty()
        ? line
        : String.format(
            Locale.ROOT, "%s, baseline %s: %.2fx", line, spread(baseline, baselineRuns), ratio);
  }

  private static String spread(double median, List<Double> runs) {
    return String.format(
        Locale.ROOT,
        median < 100 ? "%.2f (%.2f to %.2f)" : "%,.0f (%,.0f to %,.0f)",
        median,
        Collections.min(runs),
        Collections.max(runs));
  }
}
