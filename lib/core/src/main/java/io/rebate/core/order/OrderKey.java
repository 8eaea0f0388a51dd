package io.rebate.core.order;

import java.util.Comparator;

/** One line of a purchase, as its network names it. */
public record OrderKey(String network, String orderId) implements Comparable<OrderKey> {
  private static final Comparator<OrderKey> ORDER =
      Comparator.comparing(OrderKey::network).thenComparing(OrderKey::orderId);

  @Override
  public int compareTo(OrderKey other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return network + ":" + orderId;
  }
}
