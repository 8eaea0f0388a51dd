package io.rebate.gateway;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.service.Kafka;
import io.rebate.store.Database;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.Books.Committed;
import io.rebate.store.booking.Transaction;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jdbi.v3.core.Handle;

/**
 * The routes' way to the books. After a write's commit, its invalidation goes to Kafka in the
 * background. One that doesn't get there is only counted: the outbox has it too.
 */
final class Desk implements AutoCloseable {
  private static final int MOST_WAITING = 64;
  private static final Duration LAST_CHANCE = Duration.ofSeconds(1);

  private final Database database;
  private final Books books;
  private final Producer<byte[], byte[]> producer;
  private final String topic;
  private final Counter unsent;
  private final ExecutorService sender;

  Desk(Database database, Kafka kafka, MeterRegistry metrics) {
    this.database = database;
    this.books = new Books(database.jdbi());
    this.producer = kafka.producer("rebate-gateway-invalidations");
    this.topic = kafka.topics().invalidations();
    this.unsent = metrics.counter("rebate.gateway.invalidations.unsent");
    this.sender =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING),
            new ThreadFactoryBuilder().setNameFormat("invalidations").setDaemon(true).build(),
            (dropped, executor) -> unsent.increment());
  }

  <T> T read(Function<Handle, T> query) {
    return database.jdbi().withHandle(query::apply);
  }

  /** {@code work} may run more than once. A {@code Problem} that it throws rolls it back. */
  <T> T write(Function<Transaction, T> work) {
    return announce(books.transact(work));
  }

  /** For a transaction that the store ran by itself. */
  <T> T announce(Committed<T> committed) {
    byte[] invalidation = committed.invalidation();
    if (invalidation != null) {
      sender.execute(() -> send(invalidation));
    }
    return committed.result();
  }

  Books books() {
    return books;
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(sender, LAST_CHANCE);
    producer.close(LAST_CHANCE);
  }

  private void send(byte[] invalidation) {
    try {
      var _ =
          producer.send(
              new ProducerRecord<>(topic, invalidation),
              (where, failure) -> unsent.increment(failure == null ? 0 : 1));
    } catch (KafkaException _) {
      unsent.increment();
    }
  }
}
