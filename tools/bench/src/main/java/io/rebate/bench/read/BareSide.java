package io.rebate.bench.read;

import io.rebate.cli.stack.LocalStack;
import io.rebate.servers.Ports;
import io.rebate.service.http.Listener;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The ceiling for local hits: query-api's HTTP server, with nothing behind it but a map of paths to
 * bodies. It checks no token, and never forgets. It learns each body from query-api.
 */
final class BareSide extends Side {
  private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");
  private static final CharSequence X_CACHE = HttpHeaders.createOptimized("X-Cache");
  private static final CharSequence LOCAL = HttpHeaders.createOptimized("local");

  BareSide(LocalStack stack, Side queryApi) {
    super(
        "bare",
        stack,
        "tools/bench",
        List.of(Bodies.class.getName()),
        Map.of("ORIGIN_PORT", Integer.toString(queryApi.port())));
  }

  @Override
  void emptyLocalTier() {
    throw new UnsupportedOperationException("it is only for local hits");
  }

  /** The process. */
  record Bodies(Map<String, Buffer> byPath, HttpClient origin) {
    public static void main(String[] args) {
      int loops = Runtime.getRuntime().availableProcessors();
      Vertx vertx =
          Vertx.vertx(
              new VertxOptions().setEventLoopPoolSize(loops).setPreferNativeTransport(true));
      var bodies = new Bodies(new ConcurrentHashMap<>(), vertx.createHttpClient());
      var options =
          new HttpServerOptions()
              .setHttp2ClearTextEnabled(false)
              .setPerFrameWebSocketCompressionSupported(false)
              .setPerMessageWebSocketCompressionSupported(false);
      Supplier<Deployable> loop =
          () ->
              context ->
                  vertx
                      .createHttpServer(options)
                      .connectionHandler(Listener::usePooledBuffers)
                      .requestHandler(bodies::answer)
                      .listen(port("REBATE_QUERY_PORT"), Ports.HOST);
      vertx.deployVerticle(loop, new DeploymentOptions().setInstances(loops)).await();
    }

    private void answer(HttpServerRequest request) {
      Buffer body = byPath.get(request.uri());
      if (body == null) {
        learn(request);
      } else {
        request
            .response()
            .putHeader(X_CACHE, LOCAL)
            .putHeader(HttpHeaders.CONTENT_TYPE, JSON)
            .end(body);
      }
    }

    private void learn(HttpServerRequest request) {
      origin
          .request(HttpMethod.GET, port("ORIGIN_PORT"), Ports.HOST, request.uri())
          .compose(call -> {
            call.headers().setAll(request.headers());
            return call.send().compose(HttpClientResponse::body);
          })
          .onSuccess(body -> {
            byPath.put(request.uri(), Buffer.buffer(body.getBytes()));
            answer(request);
          })
          .onFailure(failure -> request.response().setStatusCode(502).end());
    }

    private static int port(String variable) {
      return Integer.parseInt(System.getenv(variable));
    }
  }
}
