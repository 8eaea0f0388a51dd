package io.rebate.bench;

import java.util.List;
import java.util.TreeMap;

/** Finds the number of threads with which a transaction-per-order baseline is fastest. */
public final class Threads {
  public static final int MOST = 256;

  /** The first trial also compiles the baseline's code, so its number comes up again. */
  private static final List<Integer> TRIED = List.of(32, 16, 32, 64, 128, MOST);

  /** A short run. */
  public interface Trial {
    double ordersPerSecond(String label, int threads) throws Exception;
  }

  private Threads() {}

  public static int best(Trial trial) throws Exception {
    TreeMap<Double, Integer> byRate = new TreeMap<>();
    for (int threads : TRIED) {
      byRate.put(trial.ordersPerSecond("trial of " + threads + " threads", threads), threads);
    }
    int best = byRate.lastEntry().getValue();
    System.err.println("the baseline goes on with " + best + " threads");
    return best;
  }

  /** How many orders all trials take, if each takes so many. */
  public static int ordersOfAll(int each) {
    return TRIED.size() * each;
  }
}
