package io.rebate.service.http;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.rebate.core.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A refusal, sent as an RFC 9457 problem. It has no stack trace, so it is cheap to throw. */
public final class Problem extends RuntimeException {
  private static final Logger LOG = LoggerFactory.getLogger(Problem.class);
  private static final String TYPE = "application/problem+json";

  private record Document(String title, int status, String code, String detail) {}

  private final int status;
  private final String code;
  private final String detail;
  private final long retryAfterSeconds;

  /** Programs rely on the code, so it never changes. The detail is for people. */
  public Problem(int status, String code, String detail) {
    this(status, code, detail, Duration.ofSeconds(1));
  }

  /** A 429 or a 503 that will last for a known time. */
  public Problem(int status, String code, String detail, Duration retryAfter) {
    super(detail, null, false, false);
    this.retryAfterSeconds = Math.max(1, retryAfter.toSeconds());
    this.status = status;
    this.code = code;
    this.detail = detail;
  }

  public static Problem invalidParameter(String name, String fault) {
    return new Problem(400, "invalid_parameter", name + " " + fault);
  }

  public static Problem notFound(String detail) {
    return new Problem(404, "not_found", detail);
  }

  /** Too much is in flight already. */
  public static Problem overloaded() {
    return new Problem(503, "overloaded", "Too much work is in progress; try again shortly");
  }

  /** A server that the answer needs is away. */
  public static Problem unavailable(String detail) {
    return new Problem(503, "unavailable", detail);
  }

  /** The failure itself if it is a problem. Any other is logged, and told only as a 500. */
  public static Problem of(Throwable failure) {
    if (failure instanceof Problem problem) {
      return problem;
    }
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return of(failure.getCause());
    }
    LOG.error("A request failed", failure);
    return new Problem(500, "internal_error", "The request failed; the service's log says why");
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  /** Answers the request, unless it has an answer or its client is gone. */
  public void send(HttpServerRequest request) {
    HttpServerResponse response = request.response();
    if (response.headWritten() || response.closed()) {
      return;
    }
    if (status == 401) {
      response.putHeader("WWW-Authenticate", "Bearer");
    }
    if (status == 429 || status == 503) {
      response.putHeader("Retry-After", Long.toString(retryAfterSeconds));
    }
    if (request.headers().contains(HttpHeaders.EXPECT)) {
      // The client may hold its body back, and its next request would be taken for that body.
      response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }

    response
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, TYPE)
        .end(Buffer.buffer(document()));
  }

  /** For a connection that is about to be closed, behind Vert.x's back. */
  FullHttpResponse asLastWord() {
    var response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(status),
            Unpooled.wrappedBuffer(document()));
    response
        .headers()
        .set(HttpHeaders.CONTENT_TYPE, TYPE)
        .set(HttpHeaders.CONNECTION, HttpHeaders.CLOSE)
        .setInt(HttpHeaders.CONTENT_LENGTH, response.content().readableBytes());
    return response;
  }

  private byte[] document() {
    String title = HttpResponseStatus.valueOf(status).reasonPhrase();
    return Json.bytes(new Document(title, status, code, detail));
  }
}
