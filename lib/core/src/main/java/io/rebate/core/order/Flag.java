package io.rebate.core.order;

/** The network's own sign that an order is in after-sale. */
public enum Flag {
  NONE,
  /** The network lowers it when the after-sale ends. */
  RAISED,
  /** Taobao never lowers its flag, so the order's refunds say when the after-sale has ended. */
  STUCK
}
