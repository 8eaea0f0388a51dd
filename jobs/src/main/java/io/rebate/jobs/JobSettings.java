package io.rebate.jobs;

import static com.google.common.base.Preconditions.checkArgument;

import io.rebate.core.format.Networks;
import io.rebate.core.message.Topics;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.util.ParameterTool;

/**
 * A job's arguments.
 *
 * @param kafka the clients' properties: {@code --kafka} and each {@code --kafka.NAME VALUE}
 * @param dedupeFor how long an order is remembered after its last change
 */
record JobSettings(
    Map<String, String> kafka,
    MySql mysql,
    Topics topics,
    Networks networks,
    Duration checkpointInterval,
    Duration dedupeFor) {
  private static final String KAFKA = "kafka.";

  static JobSettings parse(String... args) {
    ParameterTool arguments = ParameterTool.fromArgs(args);
    Map<String, String> kafka = new HashMap<>();
    kafka.put("bootstrap.servers", required(arguments, "kafka"));
    arguments.toMap().keySet().stream()
        .filter(name -> name.startsWith(KAFKA))
        .forEach(name -> kafka.put(name.substring(KAFKA.length()), required(arguments, name)));
    JobSettings settings =
        new JobSettings(
            kafka,
            new MySql(required(arguments, "mysql-url")),
            new Topics(arguments.get("topic-prefix", "rebate")),
            Networks.parse(arguments.get("networks", Networks.DEFAULT.toString())),
            duration(arguments, "checkpoint-interval", "PT10S"),
            duration(arguments, "dedupe-for", "P3D"));
    checkArgument(
        arguments.getUnrequestedParameters().isEmpty(),
        "unknown arguments: %s",
        arguments.getUnrequestedParameters());
    return settings;
  }

  Properties kafkaProperties() {
    Properties properties = new Properties();
    properties.putAll(kafka);
    return properties;
  }

  private static String required(ParameterTool arguments, String name) {
    String value = arguments.get(name, "");
    checkArgument(!value.isEmpty(), "--%s needs a value", name);
    return value;
  }

  private static Duration duration(ParameterTool arguments, String name, String byDefault) {
    try {
      Duration duration = Duration.parse(arguments.get(name, byDefault));
      checkArgument(duration.toMillis() > 0, "--%s must be positive", name);
      return duration;
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("--" + name + " must be a duration like " + byDefault, e);
    }
  }
}
