package io.rebate.gateway;

import static java.util.Objects.requireNonNull;

import io.rebate.service.Kafka;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * What a network has sent that is not known to be booked: all past the orders job's committed
 * offsets. It is read from Kafka, so it stays true while Flink is down.
 *
 * @param bookedUntil when the oldest of those records was received; now if there is none
 */
record Backlog(long records, Instant bookedUntil) {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int POLLS = 50;

  /** It names the job's group only to read its offsets: it never joins, and never commits. */
  static Consumer<byte[], byte[]> reader(Kafka kafka) {
    return kafka.consumer(
        "rebate-gateway-backlog",
        Map.of(
            ConsumerConfig.GROUP_ID_CONFIG, kafka.topics().ordersGroup(),
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
            ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1,
            ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1,
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10));
  }

  static Backlog read(Consumer<byte[], byte[]> reader, String topic) {
    List<TopicPartition> partitions =
        reader.partitionsFor(topic).stream()
            .map(info -> new TopicPartition(topic, info.partition()))
            .toList();
    // The client logs a warning for each partition that it is asked about and does not hold.
    reader.assign(partitions);
    Instant oldest = Instant.now();
    Map<TopicPartition, Long> starts = reader.beginningOffsets(partitions);
    Map<TopicPartition, OffsetAndMetadata> committed = reader.committed(starts.keySet());
    Map<TopicPartition, Long> ends = reader.endOffsets(partitions);
    long records = 0;
    for (TopicPartition partition : partitions) {
      OffsetAndMetadata done = committed.get(partition);
      long next = Math.max(requireNonNull(starts.get(partition)), done == null ? 0 : done.offset());
      long end = requireNonNull(ends.get(partition));
      if (next < end) {
        records += end - next;
        Instant received = receivedAt(reader, partition, next, end);
        oldest = received.isBefore(oldest) ? received : oldest;
      }
    }
    return new Backlog(records, oldest);
  }

  private static Instant receivedAt(
      Consumer<byte[], byte[]> reader, TopicPartition partition, long offset, long end) {
    reader.assign(List.of(partition));
    reader.seek(partition, offset);
    for (int i = 0; i < POLLS; i++) {
      for (ConsumerRecord<byte[], byte[]> record : reader.poll(POLL)) {
        return Instant.ofEpochMilli(record.timestamp());
      }
      // The end of a producer's transaction takes an offset, and is no record.
      if (reader.position(partition) >= end) {
        return Instant.now();
      }
    }
    throw new TimeoutException("no record came from " + partition);
  }
}
