package io.rebate.store.pull;

/** One list that a network offers, such as Taobao's refunds. */
public record FeedId(String network, String name) {
  @Override
  public String toString() {
    return network + " " + name;
  }
}
