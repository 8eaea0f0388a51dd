package io.rebate.bench.book;

import io.rebate.service.Kafka;
import io.rebate.service.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Rows in Kafka, each twice, one to a record and compressed as the gateway writes them. They wait
 * in an open transaction, so a running job meets them all at once, and making them costs the run
 * nothing.
 */
final class Backlog implements Side.Run {
  /** A repeat follows its original by up to this many orders, as an overlapping poll's does. */
  private static final int WINDOW = 50_000;

  private final Producer<byte[], byte[]> producer;
  private final Side.Run booking;

  /** {@code booking} waits for the rows to be booked, or books them. */
  Backlog(Settings settings, String topic, List<byte[]> rows, Side.Run booking) {
    this.booking = booking;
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
    for (int from = 0; from < rows.size(); ) {
      // The windows shrink at the end, so that the last new order comes with the last repeat.
      int to = from + Math.min(WINDOW, (rows.size() - from + 1) / 2);
      send(topic, rows.subList(from, to));
      send(topic, rows.subList(from, to));
      from = to;
    }
    producer.flush();
  }

  /** Makes a baseline a topic like Rebate's. */
  static String topic(Settings settings, String name)
      throws InterruptedException, ExecutionException {
    try (Admin admin = new Kafka(settings.kafka()).admin("bench")) {
      var topic = new NewTopic(name, settings.kafka().orderPartitions(), (short) 1);
      admin.createTopics(List.of(topic)).all().get();
    }
    return name;
  }

  @Override
  public void go() throws Exception {
    producer.commitTransaction();
    booking.go();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if a send has.
  private void send(String topic, List<byte[]> rows) {
    int partitions = producer.partitionsFor(topic).size();
    for (int i = 0; i < rows.size(); i++) {
      producer.send(new ProducerRecord<>(topic, i / 100 % partitions, null, rows.get(i)));
    }
  }

  @Override
  public void close() {
    producer.close();
  }
}
