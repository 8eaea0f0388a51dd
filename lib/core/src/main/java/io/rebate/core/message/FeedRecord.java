package io.rebate.core.message;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What a record on the evictions topic is. Its key says which. */
public enum FeedRecord {
  /** An {@link Invalidation} that Redis is done with, byte for byte. */
  EVICTION,
  /** A {@link Mark}, as JSON. */
  MARK,
  /** Something changed that cannot be named: a node drops all that it holds. It has no value. */
  RESET;

  public byte[] key() {
    return name().getBytes(UTF_8);
  }

  /** Throws IllegalArgumentException for a key that is none of them. */
  public static FeedRecord ofKey(byte[] key) {
    return valueOf(new String(key, UTF_8));
  }
}
