package io.rebate.servers;

import java.nio.file.Files;
import java.nio.file.Path;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** The broker's process. Formatting its storage in the same JVM saves starting a second one. */
final class KafkaMain {
  private KafkaMain() {}

  public static void main(String[] args) {
    if (!Files.exists(Path.of("data", "meta.properties"))) {
      String[] format = {"format", "--config", args[0], "--cluster-id=" + Uuid.randomUuid()};
      int status = StorageTool.execute(format, System.out);
      if (status != 0) {
        System.exit(status);
      }
    }
    Kafka.main(args);
  }
}
