package io.rebate.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rebate.service.Telemetry;
import io.rebate.service.settings.Settings;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.transport.Transport;
import io.vertx.ext.web.Router;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
@ParameterizedClass(name = "io_uring: {0}")
@ValueSource(booleans = {false, true})
class ListenerTest {
  private static final String LAST_REQUEST =
      "GET /none HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n";

  /** More than the system's socket buffers take. */
  private static final int LARGE_BYTES = 16 << 20;

  @Parameter boolean ioUring;

  private final List<Future<Void>> largeAnswers = new CopyOnWriteArrayList<>();
  private final CompletableFuture<HttpServerRequest> held = new CompletableFuture<>();
  private volatile List<String> awaited = List.of("MySQL");

  @BeforeEach
  void skipWhatTheSystemLacks() {
    assumeTrue(!ioUring || Transport.IO_URING.available());
  }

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
      assertThat(ask(listener, "GET / HTTP/1.1\r\nX: " + "x".repeat(8200)))
          .contains(" 431 ", "headers_too_large");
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
  void aRequestThatDripsIsEndedThoughItNeverFallsSilent() throws IOException {
    var limits = Map.of("http.header-timeout", "PT0.2S", "http.body-timeout", "PT0.2S");
    String post = "POST %s HTTP/1.1\r\nHost: h\r\nContent-Length: 99999\r\n\r\n";
    try (Listener listener = start(0, limits);
        Socket keptAlive = connect(listener.port())) {
      write(keptAlive, request("/health/live"));

      assertThat(drip(listener, "GET /")).contains(" 408 ", "header_timeout");
      assertThat(drip(listener, request("/health/live") + "GET /")).contains(" 200 ", " 408 ");
      assertThat(drip(listener, post.formatted("/held"))).contains(" 408 ", "body_timeout");
      assertThat(drip(listener, post.formatted("/metrics")))
          .contains(" 405 ")
          .doesNotContain(" 408 ");

      write(keptAlive, LAST_REQUEST);
      assertThat(answer(keptAlive)).contains(" 200 ", " 404 ");
    }
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrderUpToALimit() throws IOException {
    try (Listener listener = start(0, Map.of());
        Socket patient = connect(listener.port());
        Socket greedy = connect(listener.port())) {
      String waiting = request("/health/live").repeat(Turnstile.MOST_WAITING - 1);
      write(patient, request("/held") + waiting + LAST_REQUEST);
      held.join().response().setStatusCode(201).end();
      write(greedy, request("/held") + waiting + request("/health/live") + LAST_REQUEST);

      assertThat(answer(patient)).matches("(?s)HTTP/1.1 201 (.*? 200 ){31}.* 404 .*");
      assertThat(answer(greedy)).isEmpty();
    }
  }

  @Test
  void aClientThatDoesNotReadGetsOneAnswerMadeAndIsThenDropped() throws IOException {
    try (Listener listener = start(0, Map.of("http.body-timeout", "PT0.3S"));
        Socket deaf = connect(listener.port())) {
      write(deaf, request("/large").repeat(20));

      await().until(() -> largeAnswers.size() == 1 && largeAnswers.get(0).failed());
    }
    try (Listener listener = start(0, Map.of());
        Socket reader = connect(listener.port())) {
      write(reader, request("/large").repeat(3) + LAST_REQUEST);

      assertThat(reader.getInputStream().transferTo(OutputStream.nullOutputStream()))
          .isGreaterThan(3L * LARGE_BYTES);
    }
  }

  @Test
  void aSlowDownloadGoesOnWhileItMoves() throws IOException, InterruptedException {
    try (Listener listener = start(0, Map.of("http.body-timeout", "PT1S"));
        Socket slow = connect(listener.port())) {
      write(slow, request("/large"));

      int piece = LARGE_BYTES / 100;
      for (int i = 0; i < 100; i++) {
        assertThat(slow.getInputStream().readNBytes(piece).length).isEqualTo(piece);
        Thread.sleep(20);
      }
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
          .untilAsserted(() ->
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
        new Listener.Loops(2, ioUring),
        vertx -> {
          Router router = BaseRouter.create(vertx, metrics, () -> awaited);
          router
              .get("/large")
              .handler(call -> largeAnswers.add(call.end(Buffer.buffer(new byte[LARGE_BYTES]))));
          router.route("/held").handler(call -> held.complete(call.request()));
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

  /** Adds a byte every few milliseconds until the server hangs up. Returns what it said. */
  private static String drip(Listener listener, String start) throws IOException {
    var heard = new ByteArrayOutputStream();
    try (Socket socket = connect(listener.port())) {
      socket.setSoTimeout(20);
      write(socket, start);
      while (true) {
        try {
          socket.getInputStream().transferTo(heard);
          break;
        } catch (SocketTimeoutException _) {
          write(socket, "x");
        }
      }
    } catch (SocketException _) {
      // A byte crossed the close.
    }
    return heard.toString(UTF_8);
  }

  private static String request(String path) {
    return "GET " + path + " HTTP/1.1\r\nHost: h\r\n\r\n";
  }

  private static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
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
