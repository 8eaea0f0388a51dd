package io.rebate.gateway.api;

import com.google.common.collect.ImmutableMap;
import io.rebate.core.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;

/** An answer, already in bytes, so that the event loop only has to write it. */
public record Reply(int status, Map<String, String> headers, Buffer body) {
  public static Reply ok(Object value) {
    return json(200, value);
  }

  public static Reply json(int status, Object value) {
    return new Reply(
        status, Map.of("Content-Type", "application/json"), Buffer.buffer(Json.bytes(value)));
  }

  public static Reply noContent() {
    return new Reply(204, Map.of(), Buffer.buffer());
  }

  public Reply withHeader(String name, String value) {
    var all = ImmutableMap.<String, String>builder().putAll(headers).put(name, value);
    return new Reply(status, all.buildOrThrow(), body);
  }

  /** Completes when the client has taken it, or is gone. */
  Future<Void> send(HttpServerResponse response) {
    if (response.closed()) {
      return Future.succeededFuture();
    }
    response.headers().addAll(headers).add("Cache-Control", "no-store");
    return response.setStatusCode(status).end(body);
  }
}
