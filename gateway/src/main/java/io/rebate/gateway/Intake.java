package io.rebate.gateway;

import io.rebate.core.format.Network;
import io.rebate.core.format.Row;
import io.rebate.core.message.Topics;
import io.rebate.service.Kafka;
import io.rebate.service.http.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The way onto the networks' topics. */
public final class Intake implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

  /** A tiny row costs the producer far more memory than its bytes, so rows are bounded too. */
  private static final int MAX_ROWS_IN_FLIGHT = 200_000;

  private final Semaphore rowsInFlight = new Semaphore(MAX_ROWS_IN_FLIGHT);
  private final Producer<byte[], byte[]> producer;
  private final Topics topics;

  public Intake(Kafka kafka) {
    this.producer = kafka.producer("rebate-gateway-intake");
    this.topics = kafka.topics();
  }

  /** The time to judge rows at: whole milliseconds, which is all that a record keeps. */
  public static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }

  /**
   * Completes once Kafka has every row, or fails with a 503. Each row, refused ones too, is a
   * record stamped with the time that it was judged at, so the job comes to the same verdict and
   * makes the one dead letter. Records have no key: merging does not depend on their order.
   */
  public CompletableFuture<Void> send(Network network, List<Row> rows, Instant judgedAt) {
    if (rows.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    if (!rowsInFlight.tryAcquire(rows.size())) {
      return CompletableFuture.failedFuture(Problem.overloaded());
    }
    String topic = topics.orders(network.name());
    var stored = new CompletableFuture<Void>();
    var awaited = new AtomicInteger(rows.size());
    Callback acknowledge =
        (where, failure) -> {
          rowsInFlight.release();
          if (failure == null) {
            if (awaited.decrementAndGet() == 0) {
              stored.complete(null);
            }
          } else if (!stored.isDone()) {
            LOG.warn("Kafka did not take rows for {}: {}", topic, failure.toString());
            stored.completeExceptionally(
                Problem.unavailable("Kafka did not take the rows; send them all again"));
          }
        };
    int sent = 0;
    try {
      // After a failure, each further row would only wait out its own timeout.
      for (; sent < rows.size() && !stored.isDone(); sent++) {
        byte[] row = rows.get(sent).bytes();
        var _ =
            producer.send(
                new ProducerRecord<>(topic, null, judgedAt.toEpochMilli(), null, row), acknowledge);
      }
    } finally {
      rowsInFlight.release(rows.size() - sent);
    }
    return stored;
  }

  /** What is still unsent was never answered with 202, so there is nothing to wait for. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
