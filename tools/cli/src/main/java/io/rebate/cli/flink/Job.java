package io.rebate.cli.flink;

import io.rebate.service.flink.Run;
import io.rebate.service.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The jobs in the jobs jar. Only the orders job has state. */
public enum Job {
  ORDERS,
  SETTLEMENT;

  /** The name that Flink shows. */
  public String jobName() {
    return switch (this) {
      case ORDERS -> Run.ORDERS;
      case SETTLEMENT -> Run.SETTLEMENT;
    };
  }

  List<String> arguments(Settings settings, Map<String, String> chosen) {
    Map<String, String> values = new TreeMap<>();
    settings.kafka().client().forEach((name, value) -> values.put("kafka." + name, value));
    values.put("kafka", settings.kafka().servers());
    values.put("mysql-url", settings.mysql().url());
    values.put("topic-prefix", settings.kafka().topicPrefix());
    values.put("networks", settings.networks().toString());
    values.putAll(chosen);
    List<String> words = new ArrayList<>(List.of(word()));
    values.forEach((name, value) -> words.addAll(List.of("--" + name, value)));
    return words;
  }

  private String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
