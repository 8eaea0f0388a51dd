package io.rebate.gateway;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Work that a thread of its own does again and again, by default every second. It logs when it
 * starts and stops failing.
 */
final class Chore implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

  interface Work {
    void run() throws Exception;
  }

  private final String name;
  private final ScheduledExecutorService thread;
  private volatile boolean succeeded;
  private boolean reported;

  private Chore(String name) {
    this.name = name;
    this.thread =
        Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build());
  }

  static Chore start(String name, Work work) {
    return start(name, Duration.ofSeconds(1), work);
  }

  static Chore start(String name, Duration pause, Work work) {
    var chore = new Chore(name);
    var _ =
        chore.thread.scheduleWithFixedDelay(
            () -> chore.run(work), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    return chore;
  }

  String name() {
    return name;
  }

  /** Whether its last run ended well. */
  boolean succeeded() {
    return succeeded;
  }

  /** Does not wait: a chore's work is safe to cut off. */
  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void run(Work work) {
    try {
      work.run();
      if (reported) {
        LOG.info("{}: working again", name);
      }
      succeeded = true;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (Exception e) {
      if (!reported && !thread.isShutdown()) {
        LOG.warn("{}: {}", name, Throwables.getRootCause(e).toString());
      }
      succeeded = false;
    }
    reported = !succeeded;
  }
}
