package io.rebate.service.http;

import com.google.common.io.Resources;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.List;
import java.util.function.Supplier;

/** What every service answers without a key, and the problems for what no route answers. */
public final class BaseRouter {
  private static final String JSON = "application/json";
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";

  private BaseRouter() {}

  /**
   * A router with health and metrics.
   *
   * @param awaited what the service lacks to be ready, such as "MySQL"; must not block
   */
  public static Router create(
      Vertx vertx, PrometheusMeterRegistry metrics, Supplier<List<String>> awaited) {
    Router router = Router.router(vertx);
    router.get("/health/live").handler(call -> send(call, JSON, "{\"status\":\"live\"}"));
    router.get("/health/ready").handler(call -> ready(call, awaited.get()));
    router
        .get("/metrics")
        .handler(call ->
            vertx
                .<String>executeBlocking(metrics::scrape)
                .onSuccess(text -> send(call, PROMETHEUS, text))
                .onFailure(call::fail));
    for (int status : List.of(400, 404, 405)) {
      router.errorHandler(status, call -> problem(status, call).send(call.request()));
    }
    // Without this, the router would log each thrown refusal as an error.
    router.route().failureHandler(call -> problem(call.statusCode(), call).send(call.request()));
    return router;
  }

  /** Serves the resource as {@code /openapi.json}. */
  public static void describe(Router router, URL openApi) {
    try {
      byte[] document = Resources.toByteArray(openApi);
      router
          .get("/openapi.json")
          .handler(call ->
              call.response()
                  .putHeader(HttpHeaders.CONTENT_TYPE, JSON)
                  .end(Buffer.buffer(document)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Problem problem(int status, RoutingContext call) {
    return switch (status) {
      case 400 -> new Problem(400, "malformed_request", "The path, query or Host is malformed");
      case 404 -> Problem.notFound("No such path; /openapi.json lists the calls");
      case 405 -> new Problem(405, "method_not_allowed", "This path does not take that method");
      default -> Problem.of(call.failure());
    };
  }

  private static void ready(RoutingContext call, List<String> awaited) {
    if (!awaited.isEmpty()) {
      throw new Problem(503, "not_ready", "Waiting for " + String.join(" and ", awaited));
    }
    send(call, JSON, "{\"status\":\"ready\"}");
  }

  private static void send(RoutingContext call, String type, String text) {
    call.response().putHeader(HttpHeaders.CONTENT_TYPE, type).end(text);
  }
}
