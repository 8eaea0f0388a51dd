package io.rebate.core;

import java.time.Duration;

/** What the store can hold. Input is checked against these where it enters, never later. */
public final class Limits {
  /** The largest amount in any one field: a billion yuan. */
  public static final long MAX_FEN = 100_000_000_000L;

  public static final int NETWORK_BYTES = 32;

  /** Order, refund and rule ids, buyers' numbers and levels, in UTF-8. */
  public static final int ID_BYTES = 64;

  /** Item, shop, category and channel, in UTF-8. Taobao names shops and categories in words. */
  public static final int NAME_BYTES = 255;

  /** A tag with its kind, in UTF-8. */
  public static final int TAG_BYTES = 255;

  /** Longer titles are shortened to this many code points. */
  public static final int TITLE_LENGTH = 120;

  /** An operator's reason, in code points. */
  public static final int REASON_LENGTH = 500;

  /** An idempotency key, a provider's reference, a payee's account or name, in UTF-8. */
  public static final int REFERENCE_BYTES = 255;

  /** An event dated further ahead of its arrival would beat every later update. */
  public static final Duration CLOCK_LEAD = Duration.ofDays(1);

  public static final int DEAD_LETTER_BYTES = 64 * 1024;

  private Limits() {}
}
