package io.rebate.store.read;

/** A place in a user's order list: by time of creation, then by the bytes of the order's key. */
public record OrderPosition(long createdAtMillis, String network, String orderId) {
  public static final OrderPosition LOWEST = startOf(Long.MIN_VALUE);
  public static final OrderPosition HIGHEST = startOf(Long.MAX_VALUE);

  /** Below every order of that millisecond, and above every earlier one. */
  public static OrderPosition startOf(long millis) {
    return new OrderPosition(millis, "", "");
  }
}
