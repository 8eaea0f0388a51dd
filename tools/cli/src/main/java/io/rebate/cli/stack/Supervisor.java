package io.rebate.cli.stack;

import io.rebate.servers.Server;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Restarts a process that dies. Each has its own thread, as one's start may wait for another's. */
final class Supervisor implements AutoCloseable {
  private static final Duration WATCH = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Consumer<String> progress;

  Supervisor(Consumer<String> progress) {
    this.progress = progress;
  }

  void watch(Server server, Runnable restart) {
    threads.execute(() -> {
      try {
        while (true) {
          Thread.sleep(WATCH);
          if (server.hasDied()) {
            progress.accept(server.name() + " died; restarting it. Its log is " + server.log());
            revive(server, restart);
          }
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    });
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  /** Gives up only if the process is stopped on purpose meanwhile. */
  private void revive(Server server, Runnable restart) throws InterruptedException {
    long pause = WATCH.toMillis();
    while (server.hasDied() || server.isRunning()) {
      try {
        restart.run();
        progress.accept(server.name() + " is back");
        return;
      } catch (RuntimeException e) {
        if (!threads.isShutdown()) {
          progress.accept(server.name() + " is not back yet: " + e.getMessage());
        }
      }
      Thread.sleep(pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE.toMillis());
    }
  }
}
