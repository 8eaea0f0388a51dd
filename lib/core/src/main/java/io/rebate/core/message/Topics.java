package io.rebate.core.message;

/** The names of the Kafka topics under one prefix, {@code rebate} by default. */
public record Topics(String prefix) {
  /** The largest record on any of the topics. */
  public static final int MAX_RECORD_BYTES = 8 * 1024 * 1024;

  /** A network's payloads, as it sent them. */
  public String orders(String network) {
    return prefix + ".orders." + network;
  }

  /** The orders job's consumer group. All before its committed offsets is booked. */
  public String ordersGroup() {
    return prefix + ".orders-job";
  }

  /** What each transaction changed, for the cache-writer. One partition. */
  public String invalidations() {
    return prefix + ".invalidations";
  }

  /** What is gone from Redis, for every query node. One partition. */
  public String evictions() {
    return prefix + ".evictions";
  }
}
