package io.rebate.query.tier;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.alibaba.csp.sentinel.AsyncEntry;
import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeException;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowException;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter.MeterProvider;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.service.http.Problem;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's only way to MySQL. A read passes a limit for its key, a limit for the node, a circuit
 * breaker and a bounded queue, and has a deadline. It fails with a 503 and nothing else.
 */
public final class GuardedMySql implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedMySql.class);

  private final Database database;
  private final ExecutorService readers;
  private final String resource;
  private final long timeoutMillis;
  private final MeterProvider<Counter> reads;
  private final MeterProvider<Counter> refusals;
  private final Counter failures;
  private final RateLimiter warnings = RateLimiter.create(0.2);

  public GuardedMySql(String url, Settings.Query settings, MeterRegistry metrics) {
    int connections = settings.mysqlConnections();
    this.database = new Database(url, connections, settings.mysqlTimeout());
    this.readers =
        new ThreadPoolExecutor(
            connections,
            connections,
            0,
            MILLISECONDS,
            new ArrayBlockingQueue<>(settings.mysqlQueue()),
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("mysql-read-%d").build());
    this.resource = GuardRules.add(settings);
    this.timeoutMillis = settings.mysqlTimeout().toMillis();
    this.reads = Counter.builder("rebate.mysql.reads").withRegistry(metrics);
    this.refusals = Counter.builder("rebate.mysql.refusals").withRegistry(metrics);
    this.failures = metrics.counter("rebate.mysql.failures");
    List.of("key", "rate", "breaker", "queue").forEach(limit -> refusals.withTag("limit", limit));
  }

  /**
   * Runs a few short statements.
   *
   * @param purpose a label for the metrics
   * @param key the same for reads that would give the same result
   */
  public <T> CompletableFuture<T> read(String purpose, String key, Function<Handle, T> statements) {
    // A read whose time is up while it queues is not run.
    return guard(
        key, () -> CompletableFuture.supplyAsync(() -> run(purpose, 1, statements), readers));
  }

  /** The same for one read of a batch. Each counts against the limits as if it were alone. */
  public <K, V> CompletableFuture<V> read(String purpose, String key, Batch<K, V> batch, K id) {
    return guard(key, () -> batch.submit(id, readers, (count, load) -> run(purpose, count, load)));
  }

  private <T> CompletableFuture<T> guard(String key, Supplier<CompletableFuture<T>> submit) {
    AsyncEntry pass;
    try {
      pass = SphU.asyncEntry(resource, EntryType.OUT, 1, key);
    } catch (DegradeException _) {
      return refuse("breaker", away());
    } catch (BlockException e) {
      return refuse(e instanceof ParamFlowException ? "key" : "rate", Problem.overloaded());
    }
    CompletableFuture<T> result;
    try {
      result = submit.get();
    } catch (RejectedExecutionException _) {
      pass.exit(1, key);
      return refuse("queue", Problem.overloaded());
    }
    return result
        .orTimeout(timeoutMillis, MILLISECONDS)
        .handle((value, failure) -> {
          pass.setError(failure);
          pass.exit(1, key);
          if (failure != null) {
            report(failure);
            throw away();
          }
          return value;
        });
  }

  @Override
  public void close() {
    readers.shutdownNow();
    database.close();
    GuardRules.remove(resource);
  }

  private <T> T run(String purpose, int count, Function<Handle, T> statements) {
    reads.withTag("for", purpose).increment(count);
    try (Handle sql = database.jdbi().open()) {
      return statements.apply(sql);
    }
  }

  private <T> CompletableFuture<T> refuse(String limit, Problem problem) {
    refusals.withTag("limit", limit).increment();
    return CompletableFuture.failedFuture(problem);
  }

  private static Problem away() {
    return Problem.unavailable("MySQL does not answer; try again shortly");
  }

  private void report(Throwable failure) {
    failures.increment();
    if (!readers.isShutdown() && warnings.tryAcquire()) {
      LOG.warn("A read of MySQL failed: {}", Throwables.getRootCause(failure).toString());
    }
  }
}
