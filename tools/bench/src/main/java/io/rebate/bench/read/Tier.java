package io.rebate.bench.read;

import java.util.Locale;

/** What a benchmark of reads measures. They run in this order, each on what the last has filled. */
enum Tier {
  COLD("mysql", 0.999, 256, 1_500),
  LOCAL("local", 0.999, 128, 10_000),
  REDIS("redis", 0.8, 128, 6_500);

  /** As {@code X-Cache} names it. */
  final String source;

  /** Of the answers of a run. A tier that is too small still holds the very hottest. */
  final double leastShare;

  /** Enough to keep either side busy. */
  final int clients;

  /** For latency: about half of what the baseline can take on two cores. */
  final int arrivalsPerSecond;

  Tier(String source, double leastShare, int clients, int arrivalsPerSecond) {
    this.source = source;
    this.leastShare = leastShare;
    this.clients = clients;
    this.arrivalsPerSecond = arrivalsPerSecond;
  }

  String benchmark() {
    return "read-" + name().toLowerCase(Locale.ROOT);
  }
}
