package io.rebate.jobs;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The rows that this subtask has lately passed on, in 8 MB. Overlapping polls repeat a row byte for
 * byte, and hashing it costs far less than reading it and looking up its order. It is not saved:
 * after a failure, all since the last checkpoint must pass again.
 */
final class RecentRows {
  private static final int SLOTS = 1 << 19;

  private final SecureRandom seeds = new SecureRandom();
  private final Map<String, Hasher128> byTopic = new HashMap<>();
  private final long[] digests = new long[2 * SLOTS];
  private final Duration memory;
  private long forgetAt;

  RecentRows(Duration memory) {
    this.memory = memory;
  }

  /** The seed is secret, as sellers write part of each row and could aim at a known hash. */
  HashValue128 digest(Received record) {
    return byTopic
        .computeIfAbsent(record.topic(), topic -> Hashing.xxh3_128(seeds.nextLong()))
        .hashBytesTo128Bits(record.payload() == null ? new byte[0] : record.payload());
  }

  boolean has(HashValue128 digest, long nowMillis) {
    if (nowMillis >= forgetAt) {
      Arrays.fill(digests, 0);
      forgetAt = nowMillis + memory.toMillis();
    }
    int at = slot(digest);
    return digests[at] == digest.getMostSignificantBits()
        && digests[at + 1] == digest.getLeastSignificantBits();
  }

  /** Pushes out the row that had its slot. */
  void add(HashValue128 digest) {
    int at = slot(digest);
    digests[at] = digest.getMostSignificantBits();
    digests[at + 1] = digest.getLeastSignificantBits();
  }

  private static int slot(HashValue128 digest) {
    return 2 * (digest.getAsInt() & (SLOTS - 1));
  }
}
