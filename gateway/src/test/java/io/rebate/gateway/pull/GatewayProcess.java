package io.rebate.gateway.pull;

import io.rebate.gateway.Gateway;
import io.rebate.servers.Folders;
import io.rebate.servers.Ports;
import io.rebate.servers.Server;
import io.rebate.service.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A gateway in a process of its own, to be killed. */
final class GatewayProcess extends Server {
  private static final String FILE = "rebate.properties";

  private final Properties settings = new Properties();

  GatewayProcess(Map<String, String> values) {
    super("gateway", Folders.scratch(), List.of(Ports.free(1)));
    settings.putAll(values);
    settings.setProperty("gateway.port", Integer.toString(port()));
  }

  public static void main(String[] args) throws InterruptedException {
    try (var gateway = Gateway.start(Settings.load(Path.of(FILE), Map.of()))) {
      Thread.currentThread().join();
    }
  }

  @Override
  protected List<String> prepare() throws IOException {
    try (var file = Files.newBufferedWriter(folder().resolve(FILE))) {
      settings.store(file, null);
    }
    return java(
        "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", GatewayProcess.class.getName());
  }

  @Override
  protected void environment(Map<String, String> environment) {
    environment.put("CLASSPATH", System.getProperty("java.class.path"));
  }

  @Override
  protected boolean answers() throws IOException {
    new Socket(InetAddress.getLoopbackAddress(), port()).close();
    return true;
  }
}
