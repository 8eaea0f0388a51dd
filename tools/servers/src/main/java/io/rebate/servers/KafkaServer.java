package io.rebate.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A KRaft broker with the settings of {@code conf/kafka.properties}. It takes two ports. */
public final class KafkaServer extends Server {
  public static final int PORTS = 2;

  private final Size size;

  public KafkaServer(Path root, int firstPort, Size size) {
    super("kafka", root, List.of(firstPort, firstPort + 1));
    this.size = size;
  }

  @Override
  protected List<String> prepare() throws IOException {
    String settings =
        Files.readString(Home.conf("kafka.properties"))
            + localSettings(address(), Ports.HOST + ":" + (port() + 1));
    Path file = Secrets.write(folder().resolve("server.properties"), settings);
    return java(
        size == Size.SMALL ? "-Xmx384m" : "-Xmx512m",
        "-Xms128m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=" + (size == Size.SMALL ? 1 : 4),
        "-Dlogback.configurationFile=" + Home.conf("logback-servers.xml"),
        // The broker logs through SLF4J, but also looks for Log4j and complains if it finds none.
        "-Dlog4j2.loggerContextFactory=org.apache.logging.log4j.simple.SimpleLoggerContextFactory",
        "io.rebate.servers.KafkaMain",
        file.toString());
  }

  @Override
  protected void environment(Map<String, String> environment) throws IOException {
    environment.put("CLASSPATH", Home.classpath("tools/servers"));
  }

  /** The broker opens this port only once the controller has admitted it. */
  @Override
  protected boolean answers() throws IOException {
    Ports.connect(port());
    return true;
  }

  private static String localSettings(String broker, String controller) {
    return """

    listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
    advertised.listeners=PLAINTEXT://%1$s
    controller.quorum.voters=1@%2$s
    log.dirs=data
    """
        .formatted(broker, controller);
  }
}
