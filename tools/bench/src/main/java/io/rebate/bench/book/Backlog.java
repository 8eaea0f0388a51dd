package io.rebate.bench.book;

import com.google.common.collect.ContiguousSet;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.service.Kafka;
import io.rebate.service.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Rows in Kafka, one to a record and compressed as the gateway writes them. They wait in an open
 * transaction, so a running job meets them all at once, and making them costs the run nothing.
 */
final class Backlog implements AutoCloseable {
  /** A repeat follows its original by up to this many orders, as an overlapping poll's does. */
  private static final int WINDOW = 50_000;

  private final Producer<byte[], byte[]> producer;
  private final Map<TopicPartition, Long> start;

  Backlog(Settings settings, TaobaoLoad load, ContiguousSet<Integer> numbers) {
    Kafka kafka = new Kafka(settings.kafka());
    String topic = kafka.topics().orders("taobao");
    try (Consumer<byte[], byte[]> consumer = kafka.consumer("bench", Map.of())) {
      consumer.assign(
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList());
      start = consumer.endOffsets(consumer.assignment());
    }
    producer =
        new KafkaProducer<>(
            Map.of(
                ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
                settings.kafka().servers(),
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                "bench",
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                900_000,
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "lz4",
                ProducerConfig.BATCH_SIZE_CONFIG,
                128 * 1024),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    producer.initTransactions();
    producer.beginTransaction();
    int end = numbers.last() + 1;
    for (int from = numbers.first(); from < end; ) {
      // The windows shrink at the end, so that the last new order comes with the last repeat.
      int to = from + Math.min(WINDOW, (end - from + 1) / 2);
      List<byte[]> rows = IntStream.range(from, to).parallel().mapToObj(load::row).toList();
      send(topic, rows);
      send(topic, rows);
      from = to;
    }
    producer.flush();
  }

  /** The offset of the first row in each partition. */
  Map<TopicPartition, Long> start() {
    return start;
  }

  void release() {
    producer.commitTransaction();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if a send has.
  private void send(String topic, List<byte[]> rows) {
    for (int i = 0; i < rows.size(); i++) {
      producer.send(new ProducerRecord<>(topic, i / 100 % start.size(), null, rows.get(i)));
    }
  }

  @Override
  public void close() {
    producer.close();
  }
}
