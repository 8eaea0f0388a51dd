package io.rebate.jobs;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Pairs of {@code --name value}, over the services' variables in the JobManager's environment,
 * which are all that a job from the Submit page gets. No message quotes a value: Flink's own parser
 * would put them all into the web UI and the log.
 */
final class Arguments {
  private static final String KAFKA_CLIENT = "REBATE_KAFKA_CLIENT_";
  private static final ImmutableMap<String, String> BY_VARIABLE =
      ImmutableMap.of(
          "REBATE_KAFKA", "kafka",
          "REBATE_MYSQL_URL", "mysql-url",
          "REBATE_KAFKA_TOPIC_PREFIX", "topic-prefix",
          "REBATE_NETWORKS", "networks");

  private final Map<String, String> untaken = new TreeMap<>();

  Arguments(List<String> words, Map<String, String> environment) {
    environment.forEach(this::addVariable);
    for (int i = 0; i < words.size(); i += 2) {
      checkArgument(
          words.get(i).matches("--[\\w.-]+"),
          "word %s after the job's name must be like --name, with its value as the next word",
          i + 1);
      checkArgument(i + 1 < words.size(), "%s needs a value", words.get(i));
      untaken.put(words.get(i).substring(2), words.get(i + 1));
    }
  }

  String required(String name) {
    String value = text(name, "");
    checkArgument(
        !value.isEmpty(),
        "give --%s, or set REBATE_%s for the JobManager",
        name,
        name.toUpperCase(Locale.ROOT).replace('-', '_'));
    return value;
  }

  String text(String name, String byDefault) {
    String value = untaken.remove(name);
    return value == null ? byDefault : value;
  }

  Duration duration(String name, String byDefault) {
    try {
      Duration duration = Duration.parse(text(name, byDefault));
      checkArgument(duration.toMillis() > 0, "--%s must be positive", name);
      return duration;
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("--" + name + " must be a duration like " + byDefault, e);
    }
  }

  @Nullable Instant time(String name) {
    String value = untaken.remove(name);
    try {
      return value == null ? null : OffsetDateTime.parse(value).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "--" + name + " must be a time like 2026-11-11T00:00:00+08:00", e);
    }
  }

  /** All whose names start so, by the rest of their names. */
  Map<String, String> under(String prefix) {
    Map<String, String> values = new HashMap<>();
    for (String name : List.copyOf(untaken.keySet())) {
      if (name.startsWith(prefix)) {
        values.put(name.substring(prefix.length()), text(name, ""));
      }
    }
    return values;
  }

  void requireAllTaken() {
    checkArgument(untaken.isEmpty(), "unknown arguments: %s", untaken.keySet());
  }

  private void addVariable(String variable, String value) {
    String name = BY_VARIABLE.get(variable);
    if (variable.startsWith(KAFKA_CLIENT)) {
      String property = variable.substring(KAFKA_CLIENT.length());
      name = "kafka." + property.toLowerCase(Locale.ROOT).replace('_', '.');
    }
    if (name != null && !value.isBlank()) {
      untaken.put(name, value.strip());
    }
  }
}
