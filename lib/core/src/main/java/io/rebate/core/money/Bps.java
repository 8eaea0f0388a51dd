package io.rebate.core.money;

/** Basis points: hundredths of a percent. */
public final class Bps {
  public static final int WHOLE = 10_000;

  private Bps() {}

  /** That part of an amount, rounded down to the fen. */
  public static long of(long fen, int bps) {
    return Math.multiplyExact(fen, bps) / WHOLE;
  }
}
