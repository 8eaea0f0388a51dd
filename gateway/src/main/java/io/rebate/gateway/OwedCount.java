package io.rebate.gateway;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rebate.store.desk.Owed;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * What is owed to users. Counting it reads every account, so that happens in the background, only
 * when someone asks, and with a rest after each count.
 */
final class OwedCount implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMillis(300);
  private static final Duration LONGEST_REST = Duration.ofMinutes(2);
  private static final int REST_PER_WORK = 19;

  /** {@code owed} is null until the first count has ended. */
  record Latest(@Nullable Owed owed) {}

  private final Jdbi jdbi;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setNameFormat("owed").setDaemon(true).build());
  private @Nullable CompletableFuture<Owed> counting;
  private volatile @Nullable Owed last;
  private volatile long restUntil = System.nanoTime();

  OwedCount(Jdbi jdbi) {
    this.jdbi = jdbi;
  }

  Latest latest() {
    try {
      return new Latest(
          Uninterruptibles.getUninterruptibly(
              current(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException _) {
      return new Latest(last);
    } catch (ExecutionException e) {
      throw new CompletionException(e.getCause());
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private synchronized CompletableFuture<Owed> current() {
    if (counting == null || (counting.isDone() && System.nanoTime() - restUntil >= 0)) {
      counting = CompletableFuture.supplyAsync(this::count, thread);
    }
    return counting;
  }

  private Owed count() {
    long start = System.nanoTime();
    try {
      Owed owed = Owed.read(jdbi);
      last = owed;
      return owed;
    } finally {
      long end = System.nanoTime();
      restUntil = end + Math.min((end - start) * REST_PER_WORK, LONGEST_REST.toNanos());
    }
  }
}
