package io.rebate.servers;

/** How much of the machine a server takes. Durability is the same in both. */
public enum Size {
  /** As in {@code conf/}. */
  FULL,
  /** Small buffers and a quick start, for tests. */
  SMALL
}
