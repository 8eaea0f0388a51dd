package io.rebate.jobs;

/**
 * An event on its way to be booked. It is packed once and unpacked once: the shuffles and the steps
 * between need only its label and its bytes.
 *
 * @param likelyOwner a guess, as a hash; a wrong one costs a wait for a lock and nothing else
 * @param mayBeNew a guess that MySQL does not have the order yet; a wrong one costs only time
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too hot to copy.
public record Parcel(String order, int likelyOwner, boolean mayBeNew, byte[] event) {
  Parcel ofAKnownOrder() {
    return new Parcel(order, likelyOwner, false, event);
  }
}
