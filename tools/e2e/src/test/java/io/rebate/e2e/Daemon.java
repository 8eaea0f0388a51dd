package io.rebate.e2e;

import io.rebate.servers.Server;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Any command that listens on a port. */
final class Daemon extends Server {
  private final List<String> command;
  private final Map<String, String> variables;
  private final String readyPath;

  /** With an empty {@code readyPath}, it is ready once its port is open. */
  Daemon(
      String name,
      Path root,
      int port,
      String readyPath,
      List<String> command,
      Map<String, String> variables) {
    super(name, root, List.of(port));
    this.command = command;
    this.variables = variables;
    this.readyPath = readyPath;
  }

  String url() {
    return "http://" + address();
  }

  @Override
  protected List<String> prepare() {
    return command;
  }

  @Override
  protected void environment(Map<String, String> environment) {
    // A dozen JVMs start at once, and none runs long enough to gain from the slow compiler.
    environment.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true");
    environment.putAll(variables);
  }

  @Override
  @SuppressWarnings("AddressSelection") // A literal address.
  protected boolean answers() throws IOException {
    if (readyPath.isEmpty()) {
      new Socket("127.0.0.1", port()).close();
      return true;
    }
    var probe =
        (HttpURLConnection) URI.create(url() + readyPath).toURL().openConnection(Proxy.NO_PROXY);
    probe.setReadTimeout(5000);
    return probe.getResponseCode() == 200;
  }
}
