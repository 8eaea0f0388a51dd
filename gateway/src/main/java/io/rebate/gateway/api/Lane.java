package io.rebate.gateway.api;

import com.google.common.base.Ticker;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Worker threads, with a bound on the requests in flight and on their bytes, in and out. Callbacks
 * have a lane of their own, so neither a slow MySQL nor a slow Kafka stops the other's calls.
 */
public final class Lane implements AutoCloseable {
  /** Work that has queued for longer is refused: its client is about to give up on it. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private static final int SMALL_REPLY_BYTES = 4096;

  private final ExecutorService workers;
  private final ExecutorService largeWorker;
  private final Semaphore requests;
  private final AtomicLong freeBytes;
  private final AtomicLong unreadBytes = new AtomicLong();
  private final int maxBodyBytes;
  private final Ticker clock;

  public Lane(String name, int threads, Settings.Gateway limits) {
    this(name, threads, limits, Ticker.systemTicker());
  }

  Lane(String name, int threads, Settings.Gateway limits, Ticker clock) {
    this.clock = clock;
    var named = new ThreadFactoryBuilder().setNameFormat(name + "-%d").setDaemon(true).build();
    this.workers = Executors.newFixedThreadPool(threads, named);
    this.largeWorker = Executors.newSingleThreadExecutor(named);
    this.requests = new Semaphore(limits.maxRequests());
    this.maxBodyBytes = Math.min(limits.maxBodyMegabytesInFlight(), 2047) << 20;
    this.freeBytes = new AtomicLong(maxBodyBytes);
  }

  /** A place for one request, or a 503. */
  Place enter() {
    if (unreadBytes.get() > 3L * maxBodyBytes || !requests.tryAcquire()) {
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
    MoreExecutors.shutdownAndAwaitTermination(largeWorker, LONGEST_WAIT);
  }

  /** One request's share of the lane. Only its event loop touches it. */
  final class Place {
    private boolean working = true;
    private long heldBytes;
    private long replyBytes;

    boolean tryHold(int bytes) {
      boolean granted = freeBytes.getAndUpdate(free -> free < bytes ? free : free - bytes) >= bytes;
      heldBytes += granted ? bytes : 0;
      return granted;
    }

    /**
     * Makes room for the next request; a reply counts by its bytes until its client has read it.
     * Past the allowance, a long one is dropped for a 503 if its call has changed nothing, so slow
     * downloads stop other downloads and not withdrawals.
     */
    void holdReply(int bytes, boolean changedNothing) {
      endWork();
      if (changedNothing && bytes > SMALL_REPLY_BYTES && unreadBytes.get() > maxBodyBytes) {
        throw Problem.overloaded();
      }
      replyBytes = bytes;
      unreadBytes.addAndGet(bytes);
    }

    CompletionStage<Reply> run(boolean large, Supplier<CompletionStage<Reply>> work) {
      long queuedAt = clock.read();
      return CompletableFuture.supplyAsync(
              () -> {
                if (clock.read() - queuedAt > LONGEST_WAIT.toNanos()) {
                  throw Problem.overloaded();
                }
                return work.get();
              },
              large ? largeWorker : workers)
          .thenCompose(reply -> reply);
    }

    void leave() {
      endWork();
      unreadBytes.addAndGet(-replyBytes);
    }

    private void endWork() {
      if (working) {
        working = false;
        freeBytes.addAndGet(heldBytes);
        requests.release();
      }
    }
  }
}
