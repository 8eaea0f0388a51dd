package io.rebate.e2e;

import static org.awaitility.Awaitility.await;

import io.rebate.cli.Main;
import io.rebate.cli.stack.LocalStack;
import io.rebate.servers.Home;
import io.rebate.servers.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletionException;

/** A second gateway process whose Kafka never answers, so all it commits is still to be told. */
final class CutOffGateway implements AutoCloseable {
  final Client client;
  private final ServerSocket silence = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Process process;

  CutOffGateway(LocalStack stack) throws IOException {
    int port = Ports.free(1);
    var command =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + Home.conf("java.options"),
                "-XX:TieredStopAtLevel=1",
                "-Drebate.home=" + Home.folder(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "gateway")
            .redirectErrorStream(true)
            .redirectOutput(stack.folder().resolve("logs/cut-off-gateway.log").toFile());
    command.environment().putAll(stack.env());
    command.environment().put("REBATE_KAFKA", "127.0.0.1:" + silence.getLocalPort());
    command.environment().put("REBATE_GATEWAY_PORT", Integer.toString(port));
    process = command.start();
    client = new Client("http://127.0.0.1:" + port, stack.env().get("REBATE_ADMIN_KEY"));
  }

  void awaitListening() {
    await()
        .atMost(Observer.PATIENCE)
        .ignoreException(CompletionException.class)
        .until(() -> client.get("/health/live").statusCode() == 200);
  }

  /** As {@code kill -9} does. */
  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    silence.close();
  }
}
