package io.rebate.writer;

import com.google.common.util.concurrent.Futures;
import io.rebate.core.Json;
import io.rebate.core.message.FeedRecord;
import io.rebate.core.message.Mark;
import io.rebate.core.message.Topics;
import io.rebate.service.Kafka;
import java.time.Duration;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The writing end of the evictions topic. */
final class Feed implements AutoCloseable {
  /** Leaves room for the record's own framing, and for what compression may add. */
  private static final int MOST_BYTES = Topics.MAX_RECORD_BYTES / 16 * 15;

  private final Producer<byte[], byte[]> producer;
  private final String topic;

  Feed(Kafka kafka) {
    this.producer = kafka.producer("rebate-cache-writer");
    this.topic = kafka.topics().evictions();
  }

  Future<?> evict(byte[] invalidation) {
    return invalidation.length > MOST_BYTES ? reset() : send(FeedRecord.EVICTION, invalidation);
  }

  Future<?> reset() {
    return send(FeedRecord.RESET, null);
  }

  /** Returns once Kafka has it. */
  void mark(Mark mark) {
    Futures.getUnchecked(send(FeedRecord.MARK, Json.bytes(mark)));
  }

  /** What is still unsent is still in the outbox. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  /** A send that fails at once has waited for the brokers, and the next would wait as long. */
  private Future<?> send(FeedRecord kind, byte @Nullable [] value) {
    Future<?> sent = producer.send(new ProducerRecord<>(topic, 0, kind.key(), value));
    if (sent.isDone()) {
      Futures.getUnchecked(sent);
    }
    return sent;
  }
}
