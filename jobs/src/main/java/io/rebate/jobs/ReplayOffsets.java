package io.rebate.jobs;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/**
 * Starts each partition at a time, or at its committed offset if that comes first. A time alone
 * would skip, for good, whatever was received before it and is not yet booked.
 */
record ReplayOffsets(Instant from) implements OffsetsInitializer {
  @Override
  public Map<TopicPartition, Long> getPartitionOffsets(
      Collection<TopicPartition> partitions, PartitionOffsetsRetriever kafka) {
    Map<TopicPartition, Long> unbooked = new HashMap<>(kafka.beginningOffsets(partitions));
    kafka
        .committedOffsets(partitions)
        .forEach((partition, offset) -> unbooked.merge(partition, offset, Math::max));
    OffsetsInitializer.timestamp(Math.max(0, from.toEpochMilli()))
        .getPartitionOffsets(partitions, kafka)
        .forEach((partition, offset) -> unbooked.merge(partition, offset, Math::min));
    return unbooked;
  }

  @Override
  @SuppressWarnings("deprecation") // The connector takes no other type.
  public OffsetResetStrategy getAutoOffsetResetStrategy() {
    return OffsetResetStrategy.EARLIEST;
  }
}
