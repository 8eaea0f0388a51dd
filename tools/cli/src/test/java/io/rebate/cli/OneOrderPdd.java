package io.rebate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rebate.servers.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Map;

/** Just enough of Pinduoduo, on loopback, to show that a caller has the settings. */
final class OneOrderPdd implements AutoCloseable {
  /** It has to come through the stack's env file unchanged. */
  private static final String KEY = "a key's $(value)";

  final Instant updatedAt = Instant.now().minusSeconds(86_400);
  volatile boolean wasPolled;

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  OneOrderPdd() throws IOException {
    server.createContext("/", this::answer);
    server.start();
  }

  Map<String, String> variables() {
    return Map.of(
        "REBATE_PULL_PDD_KEY",
        KEY,
        "REBATE_PULL_PDD_SECRET",
        "a-secret",
        "REBATE_PULL_PDD_URL",
        "http://" + Ports.HOST + ":" + server.getAddress().getPort());
  }

  private void answer(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Map<String, String> form = Splitter.on('&').withKeyValueSeparator('=').split(body);
    long at = updatedAt.getEpochSecond();
    boolean past = Long.parseLong(form.get("start_update_time")) <= at;
    String row =
        "{'order_sn':'1','order_status':1,'order_amount':100,'order_create_time':%d}".formatted(at);
    String answer =
        "{'order_list_get_response':{'total_count':%d,'order_list':[%s]}}"
            .formatted(past ? 1 : 0, past ? row : "");
    if (!URLDecoder.decode(form.get("client_id"), UTF_8).equals(KEY)) {
      answer = "{'error_response':{'error_code':20004}}";
    } else if (!past) {
      wasPolled = true;
    }
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(answer.replace('\'', '"').getBytes(UTF_8));
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
