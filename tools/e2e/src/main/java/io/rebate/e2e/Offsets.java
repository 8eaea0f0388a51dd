package io.rebate.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import io.rebate.cli.flink.Job;
import io.rebate.cli.stack.LocalStack;
import io.rebate.servers.Wait;
import io.rebate.service.Kafka;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** How far the orders job has come. It reads the offsets of the job's group, and never joins it. */
public final class Offsets {
  private Offsets() {}

  /** A committed offset means "booked", and offsets are committed with a checkpoint. */
  public static void checkpointAllInput(LocalStack stack, Duration limit) {
    var kafka = new Kafka(stack.settings().kafka());
    try (Producer<byte[], byte[]> producer = kafka.producer("offsets");
        Consumer<byte[], byte[]> group =
            kafka.consumer("offsets", Map.of("group.id", kafka.topics().ordersGroup()))) {
      List<TopicPartition> partitions =
          stack.settings().networks().names().stream()
              .flatMap(network -> group.partitionsFor(kafka.topics().orders(network)).stream())
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList();
      var unbooked = new HashMap<>(Maps.filterValues(group.endOffsets(partitions), end -> end > 0));
      Wait.until(
          "all input is booked",
          limit,
          () -> {
            stack.flink().checkpoint(Job.ORDERS);
            wake(producer, unbooked.keySet());
            group
                .committed(unbooked.keySet())
                .forEach((partition, done) ->
                    unbooked.computeIfPresent(
                        partition, (_, end) -> done != null && done.offset() >= end ? null : end));
            return unbooked.isEmpty();
          });
    }
  }

  /** An idle source commits only when its poll of 10 s ends, so it is sent an empty page. */
  private static void wake(Producer<byte[], byte[]> producer, Set<TopicPartition> partitions) {
    partitions.stream()
        .map(each ->
            producer.send(
                new ProducerRecord<>(each.topic(), each.partition(), null, "[]".getBytes(UTF_8))))
        .toList()
        .forEach(Futures::getUnchecked);
  }
}
