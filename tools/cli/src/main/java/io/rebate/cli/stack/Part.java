package io.rebate.cli.stack;

import java.util.Locale;

/** The processes of the local stack. */
public enum Part {
  MYSQL,
  REDIS,
  KAFKA,
  FLINK,
  CACHE_WRITER,
  QUERY_API,
  GATEWAY;

  /** As in {@code pids/} and {@code logs/}. A service's is also the command that runs it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The others need these, so they start first and stop last. */
  boolean isFoundation() {
    return this == MYSQL || this == REDIS || this == KAFKA;
  }
}
