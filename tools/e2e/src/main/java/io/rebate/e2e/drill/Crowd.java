package io.rebate.e2e.drill;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** The threads that give Rebate its input. Each repeats one act. */
final class Crowd {
  private static final Duration IDLE = Duration.ofMillis(50);

  private final Rig rig;
  private final List<CompletableFuture<Void>> members = new ArrayList<>();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile boolean held;

  Crowd(Rig rig) {
    this.rig = rig;
  }

  void add(int threads, Duration pause, Runnable act) {
    for (int i = 0; i < threads; i++) {
      members.add(CompletableFuture.runAsync(() -> repeat(pause, act), rig.threads));
    }
  }

  /** While it is held, nobody begins another act. */
  void hold(boolean isHeld) {
    held = isHeld;
  }

  /** Nobody begins another act. */
  void stop() {
    stopped.countDown();
  }

  /** Stops, and returns when each act that was begun has its answer. */
  void finish() {
    stop();
    members.forEach(CompletableFuture::join);
  }

  private void repeat(Duration pause, Runnable act) {
    while (!awaitUninterruptibly(stopped, held ? IDLE : pause)) {
      try {
        if (!held) {
          act.run();
        }
      } catch (RuntimeException e) {
        rig.surprise(Throwables.getRootCause(e).toString());
      }
    }
  }
}
