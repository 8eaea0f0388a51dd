package io.rebate.servers;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits, for a bounded time, on something that another process does. */
public final class Wait {
  private static final Duration PAUSE = Duration.ofMillis(50);

  private Wait() {}

  /**
   * Polls until the condition holds. An exception counts as "not yet", except for a {@link
   * ServerException}, which ends the wait.
   */
  public static void until(String what, Duration limit, Callable<Boolean> condition) {
    long start = System.nanoTime();
    while (true) {
      String last = "";
      try {
        if (condition.call()) {
          return;
        }
      } catch (ServerException e) {
        throw e;
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      } catch (Exception notYet) {
        last = " (" + notYet + ")";
      }
      if (Thread.currentThread().isInterrupted()) {
        throw new ServerException("interrupted while waiting until " + what);
      }
      if (System.nanoTime() - start > limit.toNanos()) {
        throw new ServerException(
            "waited " + limit.toSeconds() + " s in vain until " + what + last);
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }
}
