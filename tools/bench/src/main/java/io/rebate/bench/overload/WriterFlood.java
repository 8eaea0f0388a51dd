package io.rebate.bench.overload;

import static io.rebate.bench.overload.OverloadBench.FACTOR;
import static io.rebate.bench.overload.OverloadBench.result;
import static io.rebate.cli.stack.Part.CACHE_WRITER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.common.util.concurrent.Futures;
import io.rebate.bench.Result;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.core.message.Invalidation;
import io.rebate.core.message.Invalidation.AccountChange;
import io.rebate.servers.Wait;
import io.rebate.service.Kafka;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jdbi.v3.core.Jdbi;

/**
 * The cache-writer refuses nothing: what it cannot do yet waits in the outbox. It has recovered
 * when that is empty and the query node trusts its cache again.
 */
final class WriterFlood {
  private static final int BACKLOG_ROWS = 300;
  private static final int ROWS_PER_COMMIT = 20;
  private static final List<AccountChange> ACCOUNTS =
      LongStream.rangeClosed(1, 2000)
          .mapToObj(user -> new AccountChange(user, 1, List.of(20263, 20264), true, true))
          .toList();

  private final LocalStack stack;
  private final Jdbi jdbi;
  private final Kafka kafka;
  private long rows;

  WriterFlood(LocalStack stack, Jdbi jdbi) {
    this.stack = stack;
    this.jdbi = jdbi;
    this.kafka = new Kafka(stack.settings().kafka());
  }

  List<Result> run() throws Exception {
    commit(BACKLOG_ROWS);
    awaitEmpty();
    commit(BACKLOG_ROWS);
    double held = BACKLOG_ROWS / awaitEmpty();
    offer(FACTOR * held, 2);
    awaitRecovery();
    var heap = new Heap(stack.servers(CACHE_WRITER).getFirst().pid());
    double offered = offer(FACTOR * held, 6);
    var recovery = CompletableFuture.supplyAsync(this::awaitRecovery);
    heap.underLoad();
    List<Result> results = new ArrayList<>();
    results.add(result(CACHE_WRITER, "holds", "accounts/s", held * ACCOUNTS.size()));
    results.add(result(CACHE_WRITER, "offered", "accounts/s", offered * ACCOUNTS.size()));
    results.add(result(CACHE_WRITER, "recovery", "s", recovery.join()));
    // The second deletes come last.
    Thread.sleep(1500);
    results.addAll(heap.checkFlat(CACHE_WRITER));
    return results;
  }

  /** Commits and tells Kafka, as the jobs do. Returns the rows a second that it managed. */
  private double offer(double perSecond, int seconds) throws InterruptedException {
    long before = rows;
    long start = System.nanoTime();
    try (Producer<byte[], byte[]> producer = kafka.producer("overload")) {
      while (secondsSince(start) < seconds) {
        long due = (long) (secondsSince(start) * perSecond) - (rows - before);
        if (due < ROWS_PER_COMMIT) {
          Thread.sleep(5);
        } else {
          commit(ROWS_PER_COMMIT).stream()
              .map(row -> producer.send(new ProducerRecord<>(kafka.topics().invalidations(), row)))
              .toList()
              .forEach(Futures::getUnchecked);
        }
      }
    }
    return (rows - before) / secondsSince(start);
  }

  private List<byte[]> commit(int count) {
    List<byte[]> invalidations = new ArrayList<>();
    jdbi.useTransaction(sql -> {
      for (int i = 0; i < count; i++) {
        byte[] row = new Invalidation(++rows, ACCOUNTS, List.of(), List.of(), 0).encode();
        sql.execute(
            "INSERT INTO outbox (id, created_at, invalidation) VALUES (?, 0, ?)", rows, row);
        invalidations.add(row);
      }
    });
    return invalidations;
  }

  /** Returns the seconds that it took. */
  private double awaitEmpty() {
    long start = System.nanoTime();
    Wait.until(
        "the outbox is empty",
        Duration.ofMinutes(2),
        () ->
            jdbi.withHandle(sql ->
                sql.select("SELECT id FROM outbox LIMIT 1").mapTo(long.class).findOne().isEmpty()));
    return secondsSince(start);
  }

  private double awaitRecovery() {
    long start = System.nanoTime();
    awaitEmpty();
    Wait.until("query-api has a recent mark", Duration.ofMinutes(1), () -> markAgeSeconds() < 1);
    return secondsSince(start);
  }

  private double markAgeSeconds() throws IOException {
    String name = "rebate_cache_mark_age_seconds ";
    return Resources.readLines(URI.create(stack.url(Part.QUERY_API) + "/metrics").toURL(), UTF_8)
        .stream()
        .filter(line -> line.startsWith(name))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .findAny()
        .orElseThrow();
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }
}
