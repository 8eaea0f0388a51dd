package io.rebate.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rebate.service.Telemetry;
import io.rebate.service.settings.Settings;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ListenerTest {
  private final CompletableFuture<HttpServerRequest> held = new CompletableFuture<>();
  private volatile List<String> awaited = List.of("MySQL");

  @Test
  void answersHealthAndMetrics() throws IOException {
    try (Listener listener = start(0, Map.of())) {
      assertThat(ask(listener, "GET /health/live")).contains(" 200 ");
      assertThat(ask(listener, "GET /health/ready")).contains(" 503 ", "MySQL", "Retry-After: 1");
      awaited = List.of();
      assertThat(ask(listener, "GET /health/ready")).contains(" 200 ");
      assertThat(ask(listener, "GET /metrics")).contains("jvm_memory_used_bytes");
    }
  }

  @Test
  void everyRefusalIsAProblem() throws IOException {
    try (Listener listener = start(0, Map.of())) {
      assertThat(ask(listener, "GET /nowhere")).contains(" 404 ", "problem+json", "not_found");
      assertThat(ask(listener, "PUT /metrics")).contains(" 405 ", "method_not_allowed");
      assertThat(ask(listener, "GET /%zz")).contains(" 400 ", "malformed_request");
      assertThat(ask(listener, "GET /" + "x".repeat(4200))).contains(" 414 ", "uri_too_long");
      assertThat(ask(listener, "GET /broken")).contains("internal_error").doesNotContain("inner");
    }
  }

  @Test
  void closesConnectionsPastTheLimitAndIdleOnes() throws IOException {
    try (Listener listener = start(0, Map.of("http.max-connections", "1"));
        Socket first = send(listener, "GET /held")) {
      HttpServerRequest request = held.join();
      try (Socket second = connect(listener.port())) {
        assertThat(second.getInputStream().read()).isEqualTo(-1);
      }
      request.response().end();
      assertThat(answer(first)).contains(" 200 ");
    }
    try (Listener listener = start(0, Map.of("http.idle-timeout", "PT0.1S"));
        Socket silent = connect(listener.port())) {
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void closingLetsARequestInProgressEnd() throws IOException {
    Listener listener = start(0, Map.of());
    int port = listener.port();
    try (Socket client = send(listener, "GET /held")) {
      HttpServerRequest request = held.join();
      CompletableFuture<Void> closed = CompletableFuture.runAsync(listener::close);
      await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> connect(port).close()).isInstanceOf(IOException.class));

      request.response().end("late");

      assertThat(answer(client)).endsWith("late");
      closed.join();
    }
  }

  @Test
  void namesABusyPort() {
    try (Listener first = start(0, Map.of())) {
      int port = first.port();
      assertThatThrownBy(() -> start(port, Map.of())).hasMessageContaining(":" + port);
    }
  }

  private Listener start(int port, Map<String, String> values) {
    Settings settings = Settings.of(values);
    var metrics = Telemetry.start(settings);
    return Listener.start(
        settings.http(),
        port,
        2,
        vertx -> {
          Router router = BaseRouter.create(vertx, metrics, () -> awaited);
          router.get("/held").handler(call -> held.complete(call.request()));
          router.get("/broken").handler(call -> call.fail(new IllegalStateException("inner")));
          return router;
        });
  }

  private static String ask(Listener listener, String line) throws IOException {
    try (Socket socket = send(listener, line)) {
      return answer(socket);
    }
  }

  private static Socket send(Listener listener, String line) throws IOException {
    Socket socket = connect(listener.port());
    String request = line + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static Socket connect(int port) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(20_000);
    return socket;
  }

  private static String answer(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }
}
