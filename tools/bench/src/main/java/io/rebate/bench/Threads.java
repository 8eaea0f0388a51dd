package io.rebate.bench;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the number of threads with which a transaction-per-order baseline is fastest. */
public final class Threads {
  public static final int MOST = 256;

  private static final int WARM_UP = 32;

  /** Up and down again, so that the machine's drift favours no number. */
  private static final List<Integer> TRIED = List.of(32, 64, 128, MOST, MOST, 128, 64, 32);

  /** A short run. */
  public interface Trial {
    double ordersPerSecond(String label, int threads) throws Exception;
  }

  private Threads() {}

  public static int best(Trial trial) throws Exception {
    trial.ordersPerSecond(Scale.label(0), WARM_UP);
    Map<Integer, Double> sums = new HashMap<>();
    for (int threads : TRIED) {
      sums.merge(
          threads, trial.ordersPerSecond("trial of " + threads + " threads", threads), Double::sum);
    }
    int best = Collections.max(sums.entrySet(), Map.Entry.comparingByValue()).getKey();
    System.err.println("the baseline goes on with " + best + " threads");
    return best;
  }

  /** How many orders all trials take, if each takes so many. */
  public static int ordersOfAll(int each) {
    return (1 + TRIED.size()) * each;
  }
}
