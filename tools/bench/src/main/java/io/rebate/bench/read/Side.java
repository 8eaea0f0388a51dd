package io.rebate.bench.read;

import io.rebate.cli.stack.LocalStack;
import io.rebate.servers.Home;
import io.rebate.servers.Ports;
import io.rebate.servers.Server;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A server of reads beside the stack. Rebate and the baseline get the same heap and collector. */
abstract class Side extends Server {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String module;
  private final List<String> main;
  private final Map<String, String> variables;

  Side(String name, LocalStack stack, String module, List<String> main, Map<String, String> own) {
    super(name, stack.folder(), List.of(Ports.free(1)));
    this.module = module;
    this.main = main;
    this.variables = new HashMap<>(stack.env());
    variables.putAll(own);
  }

  /** Returns when the server holds nothing in its own memory. */
  abstract void emptyLocalTier() throws Exception;

  /** The set-ups among which the fastest is to be found. */
  List<String> tunings(Tier tier) {
    return List.of("as shipped");
  }

  void tune(String tuning) throws Exception {}

  @Override
  protected List<String> prepare() {
    List<String> command =
        java("-Xms512m", "-Xmx512m", "-XX:+UseSerialGC", "-Drebate.home=" + Home.folder());
    command.addAll(main);
    return command;
  }

  @Override
  protected void environment(Map<String, String> environment) throws IOException {
    environment.put("CLASSPATH", Home.classpath(module));
    environment.put("REBATE_HTTP_HOST", Ports.HOST);
    environment.put("REBATE_QUERY_PORT", Integer.toString(port()));
    environment.putAll(variables);
  }

  @Override
  protected boolean answers() throws Exception {
    return call("GET", "/health/ready").statusCode() == 200;
  }

  final HttpResponse<String> call(String method, String path) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create("http://" + address() + path))
            .method(method, HttpRequest.BodyPublishers.noBody());
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
