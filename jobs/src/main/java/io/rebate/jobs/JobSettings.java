package io.rebate.jobs;

import io.rebate.core.format.Networks;
import io.rebate.core.message.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What a job's {@link Arguments} say.
 *
 * @param kafka the clients' properties: {@code --kafka} and each {@code --kafka.NAME VALUE}
 * @param dedupeFor how long an order is remembered after its last change
 * @param replayFrom with no state, read again what Kafka has received since then
 */
record JobSettings(
    Map<String, String> kafka,
    MySql mysql,
    Topics topics,
    Networks networks,
    Duration checkpointInterval,
    Duration dedupeFor,
    @Nullable Instant replayFrom) {

  static JobSettings of(Arguments arguments) {
    Map<String, String> kafka = arguments.under("kafka.");
    kafka.put("bootstrap.servers", arguments.required("kafka"));
    JobSettings settings =
        new JobSettings(
            kafka,
            new MySql(arguments.required("mysql-url")),
            new Topics(arguments.text("topic-prefix", "rebate")),
            Networks.parse(arguments.text("networks", Networks.DEFAULT.toString())),
            arguments.duration("checkpoint-interval", "PT10S"),
            arguments.duration("dedupe-for", "P3D"),
            arguments.time("from"));
    arguments.requireAllTaken();
    return settings;
  }

  Properties kafkaProperties() {
    Properties properties = new Properties();
    properties.putAll(kafka);
    return properties;
  }

  /** The arguments that hold no secret, for the web UI and for a later start to take over. */
  Map<String, String> shown() {
    return Map.of(
        "topic-prefix", topics.prefix(),
        "networks", networks.toString(),
        "checkpoint-interval", checkpointInterval.toString(),
        "dedupe-for", dedupeFor.toString());
  }

  @Override
  public String toString() {
    return shown().toString();
  }
}
