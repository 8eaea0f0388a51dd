package io.rebate.cli.stack;

import io.rebate.servers.Home;
import io.rebate.servers.Server;
import io.rebate.servers.Size;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** One of Rebate's services, run by the same command as in production. */
final class ServiceProcess extends Server {
  private static final int PROBE_MILLIS = 2000;

  private final Plan plan;
  private final Part part;
  private final Map<String, String> variables;

  ServiceProcess(Plan plan, Part part, String name, int port, Map<String, String> variables) {
    super(name, plan.folder(), List.of(port));
    this.plan = plan;
    this.part = part;
    this.variables = variables;
  }

  @Override
  protected List<String> prepare() {
    String heap = part == Part.CACHE_WRITER ? "192m" : part == Part.GATEWAY ? "384m" : "512m";
    return java(
        "-Xmx" + heap,
        "-Xms" + (plan.size() == Size.SMALL ? "64m" : heap),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=" + (plan.size() == Size.SMALL ? 1 : 4),
        "-Drebate.home=" + Home.folder(),
        "io.rebate.cli.Main",
        part.label());
  }

  @Override
  protected void environment(Map<String, String> environment) {
    environment.putAll(variables);
  }

  @Override
  protected boolean answers() throws IOException {
    URI ready = URI.create("http://" + address() + "/health/ready");
    var probe = (HttpURLConnection) ready.toURL().openConnection(Proxy.NO_PROXY);
    probe.setConnectTimeout(PROBE_MILLIS);
    probe.setReadTimeout(PROBE_MILLIS);
    try {
      return probe.getResponseCode() == 200;
    } finally {
      probe.disconnect();
    }
  }
}
