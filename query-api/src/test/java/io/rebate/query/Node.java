package io.rebate.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.core.Json;
import io.rebate.service.settings.Settings;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import tools.jackson.databind.JsonNode;

/** A query node, and its client. */
final class Node implements AutoCloseable {
  private static final int CONNECTIONS = 32;
  private static final Vertx VERTX = Vertx.vertx();
  private static final HttpClient HTTP =
      VERTX.createHttpClient(
          new HttpClientOptions(), new PoolOptions().setHttp1MaxSize(CONNECTIONS));
  private static final io.vertx.core.Context LOOP = VERTX.getOrCreateContext();

  final QueryApi api;

  record Reply(int status, MultiMap headers, String body) {
    JsonNode json() {
      return Json.read(body.getBytes(UTF_8), JsonNode.class);
    }

    long number(String field) {
      return json().required(field).asLong();
    }

    String tier() {
      return headers.get("X-Cache");
    }

    boolean isStale() {
      return headers.contains("X-Stale");
    }

    /** That field of each item of a list. */
    List<String> each(String field) {
      return json().required("items").findValuesAsString(field);
    }
  }

  Node(Settings settings) {
    api = QueryApi.start(settings);
  }

  static double metric(int port, String nameAndLabels) {
    return send(port, HttpMethod.GET, "/metrics")
        .join()
        .body()
        .lines()
        .filter(line -> line.startsWith(nameAndLabels))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .reduce(Double::sum)
        .orElse(0);
  }

  /** The sum of the series that start so. */
  double metric(String nameAndLabels) {
    return metric(api.port(), nameAndLabels);
  }

  Reply get(String path) {
    return getAs(Rig.APP_KEY, path);
  }

  Reply getAs(String bearer, String path) {
    return askAs(bearer, path).join();
  }

  CompletableFuture<Reply> askAs(String bearer, String path) {
    return send(api.port(), HttpMethod.GET, path, "Authorization", "Bearer " + bearer);
  }

  Reply call(HttpMethod method, String path, String... headers) {
    return send(api.port(), method, path, headers).join();
  }

  /** Makes that many requests, a few dozen at a time. Replies are handed over on one thread. */
  static void flood(int requests, IntFunction<CompletableFuture<Reply>> ask, Consumer<Reply> each) {
    var next = new AtomicInteger();
    List<CompletableFuture<Void>> clients = new ArrayList<>();
    for (int i = 0; i < CONNECTIONS; i++) {
      var done = new CompletableFuture<Void>();
      askOn(requests, next, ask, each, done);
      clients.add(done);
    }
    clients.forEach(CompletableFuture::join);
  }

  boolean hasMarkAfter(long millis) {
    long now = System.currentTimeMillis();
    return now - api.node.freshness().markAgeSeconds() * 1000 > millis + 1;
  }

  boolean trustsItsCache() {
    return api.node.freshness().isFresh(System.currentTimeMillis());
  }

  @Override
  public void close() {
    api.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private static void askOn(
      int requests,
      AtomicInteger next,
      IntFunction<CompletableFuture<Reply>> ask,
      Consumer<Reply> each,
      CompletableFuture<Void> done) {
    int request = next.getAndIncrement();
    if (request >= requests) {
      done.complete(null);
      return;
    }
    ask.apply(request)
        .thenAcceptAsync(
            reply -> {
              each.accept(reply);
              askOn(requests, next, ask, each, done);
            },
            task -> LOOP.runOnContext(_ -> task.run()))
        .exceptionally(failure -> {
          done.completeExceptionally(failure);
          return null;
        });
  }

  private static CompletableFuture<Reply> send(
      int port, HttpMethod method, String path, String... headers) {
    var reply = new CompletableFuture<Reply>();
    LOOP.runOnContext(_ ->
        exchange(port, method, path, headers)
            .onComplete(reply::complete, reply::completeExceptionally));
    return reply;
  }

  private static Future<Reply> exchange(
      int port, HttpMethod method, String path, String[] headers) {
    return HTTP.request(method, port, "127.0.0.1", path)
        .compose(request -> {
          for (int i = 0; i < headers.length; i += 2) {
            request.putHeader(headers[i], headers[i + 1]);
          }
          return request.idleTimeout(30_000).send();
        })
        .compose(response ->
            response
                .body()
                .map(
                    body -> new Reply(response.statusCode(), response.headers(), body.toString())));
  }
}
