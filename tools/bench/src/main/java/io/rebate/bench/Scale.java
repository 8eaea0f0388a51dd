package io.rebate.bench;

import picocli.CommandLine.Option;

/** How much work the benchmarks do. */
public final class Scale {
  @Option(names = "--runs", description = "Runs of each side; the median is reported.")
  public int runs = 3;

  @Option(names = "--orders", description = "Orders in a run; there are 3 users to every 5.")
  public int orders = 500_000;

  @Option(names = "--import-orders", description = "Orders in an import; 5 to each user.")
  public int importOrders = 1_000_000;

  @Option(names = "--baseline-threads", description = "Threads and connections of a baseline.")
  public int baselineThreads = 32;

  @Option(names = "--no-baseline", description = "Runs only Rebate, for profiling.")
  public boolean noBaseline;

  public int users() {
    return Math.max(1, orders / 5 * 3);
  }
}
