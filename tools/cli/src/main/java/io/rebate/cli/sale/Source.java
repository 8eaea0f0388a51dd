package io.rebate.cli.sale;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The networks of a simulated sale, under their default names. */
public enum Source {
  TAOBAO("special:", "adzone:"),
  PDD("custom:", "pid:"),
  JD("sub:", "position:"),
  NATIVE("", null);

  private final String personalKind;
  private final @Nullable String channelKind;

  Source(String personalKind, @Nullable String channelKind) {
    this.personalKind = personalKind;
    this.channelKind = channelKind;
  }

  public String network() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The tag of the orders that came through a member's own link. */
  public String personalTag(long member) {
    return personalKind + member;
  }

  /** The tag of all orders in a channel, where the network has one. */
  public @Nullable String channelTag(String channel) {
    return channelKind == null ? null : channelKind + channel;
  }

  /**
   * An id in the network's own style. Neighbours are scattered, which is the hard case for an
   * index.
   */
  String orderId(int seed, int number) {
    long digits = seed * 10_000_000_000L + Integer.toUnsignedLong(number * 0x9E3779B1);
    return switch (this) {
      case TAOBAO -> Long.toString(4_100_000_000_000_000_000L + digits);
      case PDD -> "261111-" + (100_000_000_000_000L + digits);
      case JD -> Long.toString(9_100_000_000_000_000_000L + digits);
      case NATIVE -> "N" + digits;
    };
  }

  /** What the buyer of a single line sees. Only JD numbers it apart from the line. */
  String buyerNumber(String orderId) {
    return this == JD
        ? Long.toString(Long.parseLong(orderId.substring(3)) + 3_000_000_000_000_000L)
        : orderId;
  }

  /** The others report a refund by changing the order's row. */
  boolean hasRefundEvents() {
    return this == TAOBAO || this == NATIVE;
  }
}
