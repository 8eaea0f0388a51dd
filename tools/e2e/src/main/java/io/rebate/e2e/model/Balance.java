package io.rebate.e2e.model;

/** What a user has, by the model. */
public record Balance(long pendingFen, long availableFen) {
  public static final Balance ZERO = new Balance(0, 0);

  public Balance plus(Balance other) {
    return new Balance(pendingFen + other.pendingFen, availableFen + other.availableFen);
  }
}
