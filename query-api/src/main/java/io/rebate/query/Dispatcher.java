package io.rebate.query;

import static io.vertx.core.http.HttpHeaders.createOptimized;

import com.google.common.base.Utf8;
import io.micrometer.core.instrument.Timer;
import io.rebate.query.tier.Freshness;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.Source;
import io.rebate.query.view.Answer;
import io.rebate.query.view.Question;
import io.rebate.service.auth.Authenticator;
import io.rebate.service.auth.Caller;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Problem;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * One event loop's handler. A local hit is answered in the call that received it, with no router
 * and no other thread in between.
 *
 * @param others answers what is not under {@code /v1}, and what no route matches
 */
record Dispatcher(
    List<Route> routes,
    Authenticator authenticator,
    Freshness freshness,
    Context eventLoop,
    Handler<HttpServerRequest> others)
    implements Handler<HttpServerRequest> {

  private static final Set<Role> READERS = EnumSet.of(Role.APP, Role.SUPPORT, Role.USER);
  private static final CharSequence JSON = createOptimized("application/json");
  private static final CharSequence X_CACHE = createOptimized("X-Cache");
  private static final CharSequence X_STALE = createOptimized("X-Stale");
  private static final CharSequence BLOOM = createOptimized("bloom");
  private static final CharSequence LOCAL = createOptimized("local");
  private static final CharSequence REDIS = createOptimized("redis");
  private static final CharSequence MYSQL = createOptimized("mysql");

  @Override
  public void handle(HttpServerRequest request) {
    String path = request.path();
    if (path != null && path.startsWith("/v1/")) {
      Caller caller = authenticator.authenticate(request);
      for (Route route : routes) {
        List<String> inPath = route.match(path);
        if (inPath != null) {
          serve(route, new Question(request, caller, inPath));
          return;
        }
      }
    }
    others.handle(request);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // finish sends the failure
  private void serve(Route route, Question question) {
    question.caller().requireAny(READERS);
    if (!question.request().method().equals(HttpMethod.GET)) {
      question.request().response().putHeader(HttpHeaders.ALLOW, "GET");
      throw new Problem(405, "method_not_allowed", "This service only reads: use GET");
    }
    String uri = question.request().uri();
    // The server would read raw UTF-8 as Latin-1, and look up an id or a level that nobody meant.
    if (Utf8.encodedLength(uri) != uri.length()) {
      throw new Problem(400, "malformed_request", "Percent-encode what is not ASCII in the URL");
    }
    long deadlineMillis =
        route.kind.needsMarks()
            ? freshness.deadlineMillis(System.currentTimeMillis())
            : Long.MAX_VALUE;
    CompletableFuture<Served<Answer>> answer = route.endpoint.answer(question);
    if (answer.isDone()) {
      finish(route, question, answer, false);
    } else {
      Timer.Sample wait = Timer.start();
      answer.whenComplete((served, failure) ->
          eventLoop.runOnContext(_ -> {
            finish(route, question, answer, System.currentTimeMillis() > deadlineMillis);
            wait.stop(route.waits);
          }));
    }
  }

  /** An answer that is {@code late} was current when it was read, and may be no longer. */
  private static void finish(
      Route route, Question question, CompletableFuture<Served<Answer>> answer, boolean late) {
    try {
      Served<Answer> served = answer.join();
      boolean stale = served.stale() || late;
      route.count(served.source(), stale);
      HttpServerResponse response = question.request().response();
      response.putHeader(X_CACHE, header(served.source()));
      if (stale) {
        response.putHeader(X_STALE, "true");
      }
      if (!served.value().isFound()) {
        throw Problem.notFound("There is no such " + route.kind.label());
      }
      if (route.isOfAUser && served.version() < question.minVersion()) {
        throw new Problem(
            409, "version_not_reached", "The account is at version " + served.version());
      }
      send(question.request(), served.value());
    } catch (RuntimeException e) {
      Problem.of(e).send(question.request());
    }
  }

  private static void send(HttpServerRequest request, Answer answer) {
    String etag = answer.etag();
    HttpServerResponse response = request.response().putHeader(HttpHeaders.ETAG, etag);
    // A tag has its quotes, so it is found in a list, and behind the W/ that a proxy may add.
    String known = request.getHeader(HttpHeaders.IF_NONE_MATCH);
    if (known != null && (known.contains(etag) || known.equals("*"))) {
      response.setStatusCode(304).end();
    } else {
      response.putHeader(HttpHeaders.CONTENT_TYPE, JSON).end(answer.body());
    }
  }

  private static CharSequence header(Source source) {
    return switch (source) {
      case BLOOM -> BLOOM;
      case LOCAL -> LOCAL;
      case REDIS -> REDIS;
      case MYSQL -> MYSQL;
    };
  }
}
