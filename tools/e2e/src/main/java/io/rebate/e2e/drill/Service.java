package io.rebate.e2e.drill;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import io.rebate.core.Json;
import io.rebate.servers.Ports;
import io.rebate.servers.Server;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Calls one HTTP server of the stack, with the admin key. Thread-safe. */
final class Service {
  /** Longer than any freeze, so that no call is given up while it can still take effect. */
  private static final Duration CALL_LIMIT = Duration.ofSeconds(60);

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final String name;
  private final HttpClient http;
  private final String key;
  private final Consumer<String> surprises;

  /**
   * What came back.
   *
   * @param status 0 if nothing did
   * @param attempts if over 1, an earlier one may have taken effect unseen
   */
  record Answer(int status, MultiMap headers, Buffer body, int attempts) {
    JsonNode json() {
      return Json.read(body.getBytes(), JsonNode.class);
    }

    boolean isFinal() {
      return status != 0 && status < 500;
    }

    boolean isMarkedStale() {
      return headers.contains("X-Stale");
    }

    String tier() {
      return requireNonNullElse(headers.get("X-Cache"), "");
    }

    /** Of a refusal. */
    String code() {
      return json().path("code").asString();
    }

    Answer require(int wanted) {
      checkState(status == wanted, "%s came in place of %s: %s", status, wanted, body);
      return this;
    }
  }

  Service(Vertx vertx, Server server, String key, Consumer<String> surprises) {
    this.name = server.name();
    this.key = key;
    this.surprises = surprises;
    http =
        vertx.createHttpClient(
            new HttpClientOptions().setDefaultHost(Ports.HOST).setDefaultPort(server.port()),
            new PoolOptions().setHttp1MaxSize(32));
  }

  String name() {
    return name;
  }

  /** One attempt, which never fails. */
  CompletableFuture<Answer> ask(String path) {
    return once(request(HttpMethod.GET, path), Buffer.buffer(), 1);
  }

  /** This and the other calls repeat until the answer is final, as a careful client does. */
  Answer get(String path) {
    return insist(request(HttpMethod.GET, path), "");
  }

  Answer put(String path, Object body) {
    return insist(request(HttpMethod.PUT, path), body);
  }

  Answer delete(String path) {
    return insist(request(HttpMethod.DELETE, path), "");
  }

  Answer post(String path, Object body) {
    return insist(request(HttpMethod.POST, path), body);
  }

  Answer post(String path, String idempotencyKey, Object body) {
    return insist(
        request(HttpMethod.POST, path).putHeader("Idempotency-Key", idempotencyKey), body);
  }

  /** The items of every page of a list. */
  List<JsonNode> all(String path) {
    List<JsonNode> items = new ArrayList<>();
    String cursor = "";
    do {
      JsonNode page = get(path + "?limit=100" + cursor).require(200).json();
      page.required("items").forEach(items::add);
      cursor = page.hasNonNull("next") ? "&cursor=" + page.get("next").asString() : "";
    } while (!cursor.isEmpty());
    return items;
  }

  private Answer insist(RequestOptions request, Object body) {
    Buffer bytes =
        body instanceof String text ? Buffer.buffer(text) : Buffer.buffer(Json.bytes(body));
    var watch = Stopwatch.createStarted();
    for (int attempt = 1; watch.elapsed().compareTo(PATIENCE) < 0; attempt++) {
      Answer answer = once(request, bytes, attempt).join();
      if (answer.isFinal()) {
        return answer;
      }
      sleepUninterruptibly(PAUSE);
    }
    throw new IllegalStateException(name + " never answered " + request.getURI());
  }

  private CompletableFuture<Answer> once(RequestOptions request, Buffer body, int attempt) {
    return http.request(request)
        .compose(call ->
            call.send(body)
                .compose(response ->
                    response
                        .body()
                        .map(bytes ->
                            new Answer(response.statusCode(), response.headers(), bytes, attempt))))
        .otherwise(
            failure -> new Answer(0, MultiMap.caseInsensitiveMultiMap(), Buffer.buffer(), attempt))
        .andThen(done -> {
          Answer answer = done.result();
          if (answer.status() >= 500 && answer.status() != 503) {
            surprises.accept(
                "%s answered %s with %s".formatted(name, request.getURI(), answer.body()));
          }
        })
        .toCompletionStage()
        .toCompletableFuture()
        .completeOnTimeout(
            new Answer(0, MultiMap.caseInsensitiveMultiMap(), Buffer.buffer(), attempt),
            CALL_LIMIT.toSeconds(),
            TimeUnit.SECONDS);
  }

  private RequestOptions request(HttpMethod method, String path) {
    return new RequestOptions()
        .setMethod(method)
        .setURI(path)
        .putHeader("Authorization", "Bearer " + key);
  }
}
