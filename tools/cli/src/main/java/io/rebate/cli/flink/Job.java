package io.rebate.cli.flink;

import io.rebate.service.settings.Settings;
import java.util.List;
import java.util.Locale;

/** The jobs in the jobs jar. */
public enum Job {
  ORDERS,
  SETTLEMENT;

  /** The name that Flink shows. */
  public String jobName() {
    return "rebate-" + word();
  }

  List<String> arguments(Settings settings) {
    return List.of(
        word(),
        "--kafka",
        settings.kafka().servers(),
        "--mysql-url",
        settings.mysql().url(),
        "--topic-prefix",
        settings.kafka().topicPrefix(),
        "--networks",
        settings.networks().toString());
  }

  private String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
