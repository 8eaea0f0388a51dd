package io.rebate.query.tier;

import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.cache.Keys;
import io.rebate.core.Json;
import io.rebate.core.message.FeedRecord;
import io.rebate.core.message.Invalidation;
import io.rebate.core.message.Mark;
import io.rebate.core.order.OrderKey;
import io.rebate.service.Kafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the evictions topic from its end. Whenever a record may have been missed or cannot be
 * read, it starts over: from the end again, trusting nothing that the node holds.
 */
public final class EvictionFeed implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EvictionFeed.class);
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** All on this node that the feed keeps current. */
  public record Followers(
      Keys keys, TieredCache cache, OrderFilter filter, CurrentRules rules, Freshness freshness) {}

  private final Consumer<byte[], byte[]> consumer;
  private final TopicPartition partition;
  private final Followers node;
  private final Counter starts;
  private final Thread thread = new Thread(this::run, "eviction-feed");
  private volatile boolean closed;

  private EvictionFeed(Kafka kafka, Followers node, MeterRegistry metrics) {
    this.consumer =
        kafka.consumer("rebate-query-api", Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none"));
    this.partition = new TopicPartition(kafka.topics().evictions(), 0);
    this.node = node;
    this.starts = metrics.counter("rebate.cache.feed.starts");
  }

  public static EvictionFeed follow(Kafka kafka, Followers node, MeterRegistry metrics) {
    var feed = new EvictionFeed(kafka, node, metrics);
    feed.thread.start();
    return feed;
  }

  @Override
  public void close() {
    closed = true;
    consumer.wakeup();
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void run() {
    try (consumer) {
      consumer.assign(List.of(partition));
      while (!closed) {
        try {
          followFromTheEnd();
        } catch (WakeupException _) {
          return;
        } catch (RuntimeException e) {
          LOG.warn("Starting over on {}: {}", partition.topic(), e.toString());
          Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
      }
    }
  }

  private void followFromTheEnd() {
    consumer.seekToEnd(List.of(partition));
    long expected = consumer.position(partition);
    dropAll();
    while (!closed) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.offset() != expected) {
          throw new IllegalStateException("a gap at offset " + expected);
        }
        expected++;
        apply(record);
      }
    }
  }

  private void apply(ConsumerRecord<byte[], byte[]> record) {
    Runnable step =
        switch (FeedRecord.ofKey(record.key())) {
          case EVICTION -> () -> evict(Invalidation.decode(record.value()));
          case MARK -> () -> mark(Json.read(record.value(), Mark.class));
          case RESET -> this::dropAll;
        };
    step.run();
  }

  private void evict(Invalidation change) {
    change.orders().forEach(o -> node.filter().add(new OrderKey(o.network(), o.orderId())));
    node.keys().outdatedLocally(change, node.cache()::evict);
    if (change.rulebookVersion() != 0) {
      node.rules().changed();
    }
  }

  private void mark(Mark mark) {
    node.freshness().accept(mark, System.currentTimeMillis());
  }

  private void dropAll() {
    node.freshness().reset();
    node.filter().reset();
    node.rules().changed();
    starts.increment();
  }
}
