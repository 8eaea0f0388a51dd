package io.rebate.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;

/**
 * The rows that this subtask has lately passed on, in 8 MB. Overlapping polls repeat a row byte for
 * byte, and hashing it costs a tenth of reading it and looking up its order. It is not saved: after
 * a failure, all since the last checkpoint must pass again.
 */
final class RecentRows {
  private static final int SLOTS = 1 << 19;

  /** Half of a SHA-256, as sellers write part of each row and could aim at a weaker hash. */
  record Digest(long high, long low) {
    int at() {
      return 2 * ((int) high & (SLOTS - 1));
    }
  }

  private final long[] digests = new long[2 * SLOTS];
  private final Duration memory;
  private long forgetAt;

  RecentRows(Duration memory) {
    this.memory = memory;
  }

  static Digest digest(Received record) {
    Hasher hasher = Hashing.sha256().newHasher().putString(record.topic(), UTF_8).putByte((byte) 0);
    if (record.payload() != null) {
      hasher.putBytes(record.payload());
    }
    ByteBuffer hash = ByteBuffer.wrap(hasher.hash().asBytes());
    return new Digest(hash.getLong(), hash.getLong());
  }

  boolean has(Digest digest, long nowMillis) {
    if (nowMillis >= forgetAt) {
      Arrays.fill(digests, 0);
      forgetAt = nowMillis + memory.toMillis();
    }
    return digests[digest.at()] == digest.high() && digests[digest.at() + 1] == digest.low();
  }

  /** Pushes out the row that had its slot. */
  void add(Digest digest) {
    digests[digest.at()] = digest.high();
    digests[digest.at() + 1] = digest.low();
  }
}
