package io.rebate.bench.read;

import io.rebate.bench.BenchBooks;
import io.rebate.cli.stack.LocalStack;
import io.rebate.servers.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** query-api, with lifetimes that outlast the runs and no limit on its reads of MySQL. */
final class RebateSide extends Side {
  private final BenchBooks books;

  RebateSide(LocalStack stack, BenchBooks books, Tier tier) {
    super(
        "query-api",
        stack,
        "tools/cli",
        List.of("io.rebate.cli.Main", "query-api"),
        Map.of(
            "REBATE_CACHE_LOCAL_MEGABYTES", tier == Tier.REDIS ? "1" : "128",
            "REBATE_CACHE_ACCOUNT_LOCAL", "PT1H",
            "REBATE_CACHE_ACCOUNT_REDIS", "PT1H",
            "REBATE_CACHE_ORDER_LOCAL", "PT1H",
            "REBATE_CACHE_ORDER_REDIS", "PT1H",
            "REBATE_QUERY_MYSQL_READS_PER_SECOND", "1000000"));
    this.books = books;
  }

  /** The way that an operator does it. */
  @Override
  void emptyLocalTier() throws Exception {
    double starts = metric("rebate_cache_feed_starts_total");
    books
        .jdbi()
        .useHandle(sql -> sql.execute("INSERT INTO outbox VALUES (RAND() * 1e18, 0, 'reset')"));
    Wait.until(
        "query-api has dropped its local tier",
        Duration.ofMinutes(1),
        () -> metric("rebate_cache_feed_starts_total") > starts && answers());
  }

  /** Not before its Bloom filter serves and it trusts its caches. */
  @Override
  protected boolean answers() throws Exception {
    return super.answers()
        && metric("rebate_cache_bloom_pass_ratio") < 1
        && metric("rebate_cache_mark_age_seconds") < 1;
  }

  private double metric(String name) throws Exception {
    return call("GET", "/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(
            line -> Double.parseDouble(line.substring(name.length()).replace("Inf", "Infinity")))
        .findFirst()
        .orElseThrow();
  }
}
