package io.rebate.gateway.pull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.rebate.core.format.Network;
import io.rebate.core.format.Row;
import io.rebate.gateway.Intake;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** Hands rows to Kafka. Most are read several times, so it holds back those it sent lately. */
final class Outlet {
  private static final int REMEMBERED_ROWS = 100_000;

  private final Intake intake;
  private final Network network;
  private final Cache<HashCode, Boolean> sent =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(REMEMBERED_ROWS).build();

  Outlet(Intake intake, Network network) {
    this.intake = intake;
    this.network = network;
  }

  static HashCode fingerprint(Row row) {
    return Hashing.murmur3_128().hashBytes(row.source().duplicate());
  }

  /** Returns the rows that were new, once Kafka has them. */
  List<Row> send(List<Row> rows, Instant judgedAt) throws InterruptedException {
    Map<HashCode, Row> unsent = new LinkedHashMap<>();
    rows.forEach(row -> unsent.put(fingerprint(row), row));
    unsent.keySet().removeIf(fingerprint -> sent.getIfPresent(fingerprint) != null);
    List<Row> news = List.copyOf(unsent.values());
    try {
      intake.send(network, news, judgedAt).get();
    } catch (ExecutionException _) {
      throw new PullException(PullException.Kind.FAILED, "Kafka did not take the rows");
    }
    unsent.keySet().forEach(fingerprint -> sent.put(fingerprint, true));
    return news;
  }
}
