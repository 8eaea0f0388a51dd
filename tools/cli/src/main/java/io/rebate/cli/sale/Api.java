package io.rebate.cli.sale;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.UrlEscapers;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.rebate.core.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A caller of one of Rebate's services, as an app's back end would be. Thread-safe. */
public final class Api {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();
  private static final FailsafeExecutor<HttpResponse<String>> WHILE_BUSY =
      Failsafe.with(
          RetryPolicy.<HttpResponse<String>>builder()
              .handle(IOException.class)
              .handleResultIf(
                  response -> response.statusCode() == 429 || response.statusCode() == 503)
              .withBackoff(Duration.ofMillis(20), Duration.ofSeconds(1))
              .withMaxRetries(-1)
              .withMaxDuration(PATIENCE)
              .build());

  private final URI base;
  private final String key;

  public Api(URI base, String key) {
    this.base = base;
    this.key = key;
  }

  /** A path under {@code /v1}, with each segment escaped. */
  public static String path(Object... segments) {
    return Stream.of(segments)
        .map(segment -> UrlEscapers.urlPathSegmentEscaper().escape(segment.toString()))
        .collect(Collectors.joining("/", "/v1/", ""));
  }

  public JsonNode get(String path) {
    return succeeded(send("GET", path, new byte[0]));
  }

  public JsonNode put(String path, Object body) {
    return succeeded(send("PUT", path, Json.bytes(body)));
  }

  public JsonNode post(String path, String body) {
    return succeeded(send("POST", path, body.getBytes(UTF_8)));
  }

  public JsonNode postOnce(String path, Object body, String idempotencyKey) {
    return succeeded(
        send(request("POST", path, Json.bytes(body)).header("Idempotency-Key", idempotencyKey)));
  }

  /** Sends again while the service is busy or away, so it is for calls that are safe to repeat. */
  public HttpResponse<String> send(String method, String path, byte[] body) {
    return send(request(method, path, body));
  }

  private HttpRequest.Builder request(String method, String path, byte[] body) {
    return HttpRequest.newBuilder(base.resolve(path))
        .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
        .header("Authorization", "Bearer " + key)
        .header("Content-Type", "application/json")
        .timeout(PATIENCE);
  }

  private static HttpResponse<String> send(HttpRequest.Builder builder) {
    HttpRequest request = builder.build();
    return WHILE_BUSY.get(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()));
  }

  private static JsonNode succeeded(HttpResponse<String> response) {
    if (response.statusCode() / 100 != 2) {
      throw new IllegalStateException(
          "%s %s answered %d: %s"
              .formatted(
                  response.request().method(),
                  response.uri(),
                  response.statusCode(),
                  response.body()));
    }
    return Json.MAPPER.readTree(response.body());
  }
}
