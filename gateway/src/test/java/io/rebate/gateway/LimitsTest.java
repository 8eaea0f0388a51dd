package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.ADMIN;
import static io.rebate.gateway.TestGateway.bytes;
import static io.rebate.gateway.TestGateway.order;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.core.format.Row;
import io.rebate.core.rulebook.Rule;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.gateway.TestGateway.Answer;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.Rulebooks;
import io.rebate.store.desk.KeyTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final String CALLBACK = "POST /v1/callbacks/native";

  @Test
  void aFullLaneRefusesAtOnceAndLeavesTheOtherOpen() throws IOException {
    try (var api =
        new TestGateway(
            Map.of("gateway.max-requests", "1", "gateway.max-body-megabytes-in-flight", "1"))) {
      try (Socket slow = begin(api, CALLBACK, "Content-Length: 2\r\nExpect: 100-continue")) {
        assertThat(head(slow)).contains(" 100 ");

        Answer refused = api.post("/v1/callbacks/native", "[]");

        refused.expectProblem(503, "overloaded");
        assertThat(refused.headers().firstValue("Retry-After")).isPresent();
        api.get("/v1/users/1").expect(200);
      }
      await().until(() -> api.post("/v1/callbacks/native", "[]").status() == 202);
      // More bytes and rows than may be in flight at once: each call gives its share back.
      for (int i = 0; i < 21; i++) {
        api.post("/v1/callbacks/native", "{}".repeat(10_000) + " ".repeat(90_000)).expect(202);
      }
      api.post("/v1/callbacks/native", " ".repeat(1_100_000)).expectProblem(413, "body_too_large");
    }
  }

  @Test
  void rowsPastWhatMayWaitForKafkaAreRefusedAndNoneIsSent() {
    Network network = Networks.DEFAULT.find("native").orElseThrow();
    Row row = new Row.Refused("empty", ByteBuffer.wrap(bytes("{}")));
    try (var api = new TestGateway();
        var intake = new Intake(api.kafka)) {
      var refused = intake.send(network, Collections.nCopies(200_001, row), Intake.now());
      intake.send(network, List.of(row), Intake.now()).join();

      assertThatThrownBy(refused::join).hasMessageContaining("Too much work");
      assertThat(api.nativeRecords()).hasSize(1);
    }
  }

  @Test
  void anUnreadDownloadStopsOtherDownloadsAndNothingElse() throws IOException {
    try (var api = new TestGateway(Map.of("gateway.max-body-megabytes-in-flight", "8"))) {
      var group = Map.of("large", List.of("7".repeat(16 << 20)));
      var rule = new Rule("all", null, 1, null, Duration.ZERO);
      new Books(api.database.jdbi())
          .transact(
              tx -> Rulebooks.publish(tx, new Rulebook(List.of(rule), group, null), null, null));

      try (Socket deaf = begin(api, "GET /v1/rulebook", "Accept: */*")) {
        assertThat(head(deaf)).contains(" 200 ");
        api.get("/v1/rulebook").expectProblem(503, "overloaded");
        api.get("/v1/users/1").expect(200);
        api.post("/v1/callbacks/native", "[]").expect(202);
      }

      await().until(() -> api.get("/v1/rulebook").status() == 200);
    }
  }

  @Test
  void largeCallsWaitForEachOtherAndHoldNoSmallOneUp() throws IOException {
    try (var api = new TestGateway();
        Handle locker = api.database.jdbi().open()) {
      locker.execute("LOCK TABLES dead_letters WRITE");
      try (Socket stuck = begin(api, "GET /v1/dead-letters", "Accept: */*")) {
        await()
            .until(() ->
                api.count(
                        "information_schema.processlist WHERE state LIKE 'Waiting for table%' AND info LIKE 'SELECT * FROM dead_letters%'")
                    == 1);
        try (Socket next = begin(api, "GET /v1/rulebook", "Accept: */*")) {
          for (int i = 0; i < 5; i++) {
            api.get("/v1/users/1").expect(200);
          }
          assertThat(next.getInputStream().available()).isZero();

          locker.execute("UNLOCK TABLES");

          assertThat(List.of(head(stuck), head(next))).allMatch(head -> head.contains(" 200 "));
        }
      }
    }
  }

  @Test
  void aBodyIsRefusedAsSoonAsItIsTooLargeOrTooSlow() throws IOException {
    try (var api = new TestGateway(Map.of("http.body-timeout", "PT0.5S"));
        Socket announced = begin(api, CALLBACK, "Content-Length: 9000000\r\nExpect: 100-continue");
        Socket chunked = begin(api, "PUT /v1/users/1", "Transfer-Encoding: chunked");
        Socket slow = begin(api, CALLBACK, "Content-Length: 2")) {
      chunked.getOutputStream().write(bytes("10001\r\n" + " ".repeat(0x10001)));

      assertThat(head(announced)).contains(" 413 ");
      assertThat(head(chunked)).contains(" 413 ");
      assertThat(new String(slow.getInputStream().readAllBytes(), UTF_8)).contains("body_timeout");
    }
  }

  @Test
  void oneMoreThanALimitIsRefusedByName() throws IOException {
    try (var api = new TestGateway();
        Socket rulebook = begin(api, "PUT /v1/rulebook", "Content-Length: " + ((32 << 20) + 1));
        Socket products = begin(api, "PUT /v1/products/native", "Content-Length: 8000001")) {
      String adjust = "/v1/users/1/adjustments";
      String reason = "{'amountFen':1,'reason':'%s'}";
      api.database
          .jdbi()
          .useTransaction(sql ->
              IntStream.range(0, KeyTable.MOST_LIVE)
                  .forEach(i ->
                      sql.execute(
                          "INSERT INTO named_keys VALUES (?, 'support', ?, 0, NULL)",
                          "k" + i,
                          "" + i)));

      assertThat(List.of(head(rulebook), head(products))).allMatch(head -> head.contains(" 413 "));
      api.put("/v1/rulebook", "{'rules':[" + "null,".repeat(Rulebook.MAX_RULES) + "null]}")
          .expectProblem(422, "invalid_field", "over 200000 rules");
      api.post(adjust, reason.formatted("因".repeat(501)), "Idempotency-Key", "k")
          .expectProblem(422, "invalid_field", "1 to 500 characters");
      api.post(adjust, reason.formatted("r"), "Idempotency-Key", "k".repeat(256))
          .expectProblem(400, "invalid_parameter", "1 to 255 bytes");
      api.post(adjust, reason.formatted("因".repeat(500)), "Idempotency-Key", "k".repeat(255))
          .expect(201);
      api.post("/v1/keys", "{'name':'more','role':'support'}").expectProblem(409, "too_many_keys");
    }
  }

  @Test
  void closingLetsACallbackInProgressReachKafka() throws IOException {
    byte[] row = bytes(order("last", ""));
    try (var api = new TestGateway();
        Socket client =
            begin(api, CALLBACK, "Content-Length: " + row.length + "\r\nExpect: 100-continue")) {
      assertThat(head(client)).contains(" 100 ");
      var closed = CompletableFuture.runAsync(api.gateway::close);
      await().until(() -> !listens(api));

      client.getOutputStream().write(row);

      assertThat(head(client)).contains(" 202 ");
      closed.join();
      assertThat(api.nativeRecords()).hasSize(1);
    }
  }

  private static boolean listens(TestGateway api) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), api.gateway.port())) {
      return socket.isConnected();
    } catch (IOException _) {
      return false;
    }
  }

  /** Sends a request's head, and none of its body. */
  private static Socket begin(TestGateway api, String line, String headers) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), api.gateway.port());
    socket.setSoTimeout(20_000);
    String head =
        "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n"
            .formatted(line, ADMIN, headers);
    socket.getOutputStream().write(bytes(head));
    return socket;
  }

  private static String head(Socket socket) throws IOException {
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = socket.getInputStream().read();
      assertThat(next).as("more after %s", head).isNotNegative();
      head.append((char) next);
    }
    return head.toString();
  }
}
