package io.rebate.core.order;

/** What the network says of an order. Of two snapshots from one instant, the later status wins. */
public enum OrderStatus {
  UNPAID,
  PAID,
  RECEIVED,
  CONFIRMED,
  INVALID;

  public boolean earns() {
    return this != UNPAID && this != INVALID;
  }
}
