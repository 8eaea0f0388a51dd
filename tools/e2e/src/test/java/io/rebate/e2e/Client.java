package io.rebate.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.core.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Makes each call once, and shows refusals and headers as they come. */
record Client(String url, String key) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  HttpResponse<String> get(String path) {
    return send(request(path));
  }

  HttpResponse<String> post(String path, Object body) {
    return send(request(path).POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))));
  }

  HttpResponse<String> withdraw(long user, String idempotencyKey, long fen) {
    var payee = Map.of("method", "alipay", "account", "account-" + user, "name", "测试");
    return once(
        "/v1/users/" + user + "/withdrawals",
        idempotencyKey,
        Map.of("amountFen", fen, "payee", payee));
  }

  HttpResponse<String> adjust(long user, String idempotencyKey, long fen) {
    return once(
        "/v1/users/" + user + "/adjustments",
        idempotencyKey,
        Map.of("amountFen", fen, "reason", idempotencyKey));
  }

  static JsonNode json(HttpResponse<String> response) {
    return Json.read(response.body().getBytes(UTF_8), JsonNode.class);
  }

  private HttpResponse<String> once(String path, String idempotencyKey, Object body) {
    return send(
        request(path)
            .header("Idempotency-Key", idempotencyKey)
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url + path))
        .header("Authorization", "Bearer " + key)
        .timeout(Observer.PATIENCE);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
