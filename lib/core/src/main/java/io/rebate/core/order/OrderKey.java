package io.rebate.core.order;

/** One line of a purchase, as its network names it. */
public record OrderKey(String network, String orderId) implements Comparable<OrderKey> {
  @Override
  public int compareTo(OrderKey other) {
    int byNetwork = network.compareTo(other.network);
    return byNetwork != 0 ? byNetwork : orderId.compareTo(other.orderId);
  }

  @Override
  public String toString() {
    return network + ":" + orderId;
  }
}
