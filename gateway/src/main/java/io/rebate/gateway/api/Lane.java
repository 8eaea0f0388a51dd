package io.rebate.gateway.api;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rebate.service.http.Problem;
import io.rebate.service.settings.Settings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Worker threads, with a bound on the requests and the body bytes that may be in flight for them.
 * Callbacks have a lane of their own, so neither a slow MySQL nor a slow Kafka stops the other's
 * calls.
 */
public final class Lane implements AutoCloseable {
  /** Work that has queued for longer is refused: its client is about to give up on it. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private final ExecutorService workers;
  private final Semaphore requests;
  private final Semaphore bodyBytes;
  private final int maxBodyBytes;

  public Lane(String name, int threads, Settings.Gateway limits) {
    var named = new ThreadFactoryBuilder().setNameFormat(name + "-%d").setDaemon(true).build();
    this.workers = Executors.newFixedThreadPool(threads, named);
    this.requests = new Semaphore(limits.maxRequests());
    this.maxBodyBytes = Math.min(limits.maxBodyMegabytesInFlight(), 2047) << 20;
    this.bodyBytes = new Semaphore(maxBodyBytes);
  }

  /** A place for one request, or a 503. */
  Place enter() {
    if (!requests.tryAcquire()) {
      throw Problem.overloaded();
    }
    return new Place();
  }

  int maxBodyBytes() {
    return maxBodyBytes;
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(workers, LONGEST_WAIT);
  }

  /** One request's share of the lane. Only its event loop touches it. */
  final class Place {
    private int heldBytes;

    boolean tryHold(int bytes) {
      boolean granted = bodyBytes.tryAcquire(bytes);
      heldBytes += granted ? bytes : 0;
      return granted;
    }

    CompletionStage<Reply> run(Supplier<CompletionStage<Reply>> work) {
      long queuedAt = System.nanoTime();
      return CompletableFuture.supplyAsync(
              () -> {
                if (System.nanoTime() - queuedAt > LONGEST_WAIT.toNanos()) {
                  throw Problem.overloaded();
                }
                return work.get();
              },
              workers)
          .thenCompose(reply -> reply);
    }

    void leave() {
      bodyBytes.release(heldBytes);
      requests.release();
    }
  }
}
