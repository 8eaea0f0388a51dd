package io.rebate.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps a command running until Ctrl-C or SIGTERM, which is its normal end and so exits 0. */
final class Foreground {
  private Foreground() {}

  /** Runs {@code stop} on a signal, also one that comes during {@code start}, or if that fails. */
  static void run(Runnable start, Runnable stop) {
    var ending = new AtomicBoolean();
    Runnable onSignal =
        () -> {
          if (ending.compareAndSet(false, true)) {
            stop.run();
            Runtime.getRuntime().halt(0);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onSignal));
    try {
      start.run();
    } catch (RuntimeException e) {
      if (ending.compareAndSet(false, true)) {
        stop.run();
        throw e;
      }
    }
    Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1));
  }
}
