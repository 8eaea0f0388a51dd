package io.rebate.jobs;

import io.rebate.core.message.Topics;
import io.rebate.store.DeadLetter;
import java.time.Duration;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.jdbc.JdbcExecutionOptions;
import org.apache.flink.connector.jdbc.core.datastream.sink.JdbcSink;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The jobs' sources and sinks. */
final class Connectors {
  /** Short, since a restart of the job waits for a write that hangs. The sink tries again. */
  private static final Duration DEAD_LETTER_TIMEOUT = Duration.ofSeconds(5);

  private Connectors() {}

  /** Offsets are committed after a checkpoint, so all before a committed offset is booked. */
  @SuppressWarnings("deprecation") // The connector takes no other type for the reset strategy.
  static KafkaSource<Received> payloads(JobSettings settings) {
    Topics topics = settings.topics();
    return KafkaSource.<Received>builder()
        .setTopics(settings.networks().names().stream().map(topics::orders).toList())
        .setGroupId(topics.ordersGroup())
        .setStartingOffsets(
            settings.replayFrom() == null
                ? OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST)
                : new ReplayOffsets(settings.replayFrom()))
        .setProperty(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed")
        .setProperty("partition.discovery.interval.ms", "30000")
        .setProperties(settings.kafkaProperties())
        .setDeserializer(new AsReceived())
        .build();
  }

  /** Not exactly-once, which would hide an invalidation until the next checkpoint. */
  static Sink<byte[]> invalidations(JobSettings settings) {
    String topic = settings.topics().invalidations();
    return new AtLeastOnce<>(
        KafkaSink.<byte[]>builder()
            .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
            .setProperty(ProducerConfig.LINGER_MS_CONFIG, "0")
            .setProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, "" + Topics.MAX_RECORD_BYTES)
            .setKafkaProducerConfig(settings.kafkaProperties())
            .setRecordSerializer(
                (invalidation, context, time) -> new ProducerRecord<>(topic, invalidation))
            .build());
  }

  static Sink<DeadLetter> deadLetters(JobSettings settings) {
    return new AtLeastOnce<>(
        JdbcSink.<DeadLetter>builder()
            .withQueryStatement(DeadLetter.INSERT, (statement, letter) -> letter.bind(statement))
            .withExecutionOptions(
                JdbcExecutionOptions.builder()
                    .withBatchSize(200)
                    .withBatchIntervalMs(100)
                    .withMaxRetries(1)
                    .build())
            .buildAtLeastOnce(settings.mysql().options(DEAD_LETTER_TIMEOUT)));
  }

  private static final class AsReceived implements KafkaRecordDeserializationSchema<Received> {
    private static final long serialVersionUID = 1;

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Received> out) {
      out.collect(
          new Received(
              record.topic(),
              record.partition(),
              record.offset(),
              record.timestamp(),
              record.value()));
    }

    @Override
    public TypeInformation<Received> getProducedType() {
      return TypeInformation.of(Received.class);
    }
  }
}
