package io.rebate.bench;

import java.util.List;
import picocli.CommandLine.Option;

/** How much work the benchmarks do. */
public final class Scale {
  @Option(names = "--runs", description = "Runs of each side; the median is reported.")
  public int runs = 3;

  @Option(
      names = "--orders",
      description =
          "Orders that a run books; it settles twice as many. There are 3 users to every 5.")
  public int orders = 500_000;

  @Option(
      names = "--baseline-orders",
      description = "Orders in a run of settle's baseline. A trial of threads takes a quarter.")
  public int baselineOrders = 40_000;

  @Option(names = "--import-orders", description = "Orders in an import; 5 to each user.")
  public int importOrders = 1_000_000;

  @Option(names = "--console-orders", description = "Orders stored behind the console.")
  public int consoleOrders = 5_000_000;

  @Option(
      names = "--baseline-caches-json",
      description = "The baseline for reads caches each answer's JSON, not its objects.")
  public boolean baselineCachesJson;

  @Option(names = "--no-baseline", description = "Runs only Rebate, for profiling.")
  public boolean noBaseline;

  /** The benchmarks that were asked for. */
  public List<String> names = List.of();

  public int users() {
    return Math.max(1, orders / 5 * 3);
  }

  public int trialOrders() {
    return Math.max(1, Math.min(baselineOrders, orders / 10) / 4);
  }

  /** Whether this benchmark's baseline is to run. */
  public boolean compares(String name) {
    return !noBaseline && names.contains(name);
  }

  /** Runs before 1 are not counted. */
  public static String label(int run) {
    return run < 1 ? "warm-up" : "run " + run;
  }
}
