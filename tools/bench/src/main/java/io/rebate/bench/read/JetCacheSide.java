package io.rebate.bench.read;

import static com.google.common.base.Preconditions.checkState;

import io.rebate.bench.Scale;
import io.rebate.cli.stack.LocalStack;
import java.util.List;
import java.util.Map;

/** The baseline in tools/jetcache. */
final class JetCacheSide extends Side {
  /** Of each view: about as many as Rebate's one megabyte holds. */
  private static final int FEW_ENTRIES = 110;

  JetCacheSide(LocalStack stack, Scale scale, Tier tier) {
    super(
        "jetcache",
        stack,
        "tools/jetcache",
        List.of(
            "io.rebate.jetcache.Baseline",
            "--baseline.caches-json=" + scale.baselineCachesJson,
            "--baseline.local-entries=" + (tier == Tier.REDIS ? FEW_ENTRIES : Integer.MAX_VALUE)),
        Map.of());
  }

  @Override
  List<String> tunings(Tier tier) {
    return tier == Tier.LOCAL
        ? List.of("JEDIS/4", "JEDIS/16", "JEDIS/64")
        : List.of("JEDIS/4", "JEDIS/16", "JEDIS/64", "LETTUCE/16", "LETTUCE/64");
  }

  @Override
  void tune(String clientAndWorkers) throws Exception {
    checkState(call("PUT", "/tuning/" + clientAndWorkers).statusCode() == 200);
  }

  @Override
  void emptyLocalTier() throws Exception {
    call("DELETE", "/local-tier");
  }
}
