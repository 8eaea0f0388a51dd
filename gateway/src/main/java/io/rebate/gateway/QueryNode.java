package io.rebate.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.QueryStringEncoder;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Outbound;
import io.rebate.service.http.Problem;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The query-api at {@code query.url}. Some of its reads are passed through, with the caller's own
 * key, for a browser that may speak only to the gateway.
 */
final class QueryNode implements Routes {
  /** Over query-api's own wait for MySQL, so that its verdict comes first. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private static final List<String> PARAMETERS =
      List.of("from", "to", "status", "limit", "cursor", "minVersion");
  private static final List<String> HEADERS =
      List.of("Content-Type", "X-Cache", "X-Stale", "Retry-After");
  private static final Pattern ANSWERS =
      Pattern.compile("(?m)^rebate_cache_answers_total\\{.*tier=\"(\\w+)\".*} (\\S+)$");

  /**
   * One node's counters.
   *
   * @param startedAt tells it from other nodes, and from itself before a restart
   */
  record Reading(
      @Nullable Double startedAt,
      Map<String, Double> answersByTier,
      @Nullable Double markAgeSeconds) {}

  private final Optional<String> url;
  private final Outbound http = new Outbound(TIMEOUT);

  QueryNode(Optional<String> url) {
    this.url = url.map(text -> text.replaceFirst("/+$", ""));
  }

  @Override
  public List<Route> routes() {
    List<Route> routes = new ArrayList<>();
    for (String view : List.of("balance", "orders", "ledger")) {
      routes.add(
          Route.get(
              "/v1/users/{user}/" + view,
              Set.of(Role.SUPPORT),
              call -> relay(call, "/v1/users/" + call.number("user") + "/" + view)));
    }
    routes.add(
        Route.get(
            "/v1/query-api/openapi.json",
            Set.of(Role.APP, Role.INGEST, Role.SUPPORT, Role.FINANCE),
            call -> reply(send(request("/openapi.json")))));
    return routes;
  }

  boolean isSet() {
    return url.isPresent();
  }

  Reading read() {
    String metrics = new String(send(request("/metrics")).body(), UTF_8);
    Map<String, Double> answers = new TreeMap<>();
    ANSWERS
        .matcher(metrics)
        .results()
        .forEach(line -> answers.merge(line.group(1), Double.valueOf(line.group(2)), Double::sum));
    if (answers.isEmpty()) {
      throw Problem.unavailable("What answers at query.url is not a query-api");
    }
    return new Reading(
        gauge(metrics, "process_start_time_seconds"),
        answers,
        gauge(metrics, "rebate_cache_mark_age_seconds"));
  }

  private Reply relay(Call call, String path) {
    var query = new QueryStringEncoder(path);
    for (String name : PARAMETERS) {
      String value = call.query().get(name);
      if (value != null) {
        query.addParam(name, value);
      }
    }
    HttpResponse<byte[]> answer =
        send(
            request(query.toString()).header("Authorization", call.headers().get("Authorization")));
    if (answer.statusCode() == 401) {
      // The key is good, or it would not have come this far.
      throw Problem.unavailable("query-api does not know this key; a new one takes a second");
    }
    return reply(answer);
  }

  private HttpRequest.Builder request(String path) {
    String base = url.orElseThrow(() -> Problem.unavailable("The gateway has no query.url"));
    return HttpRequest.newBuilder(URI.create(base + path));
  }

  private HttpResponse<byte[]> send(HttpRequest.Builder request) {
    try {
      return http.send(request.build());
    } catch (IOException _) {
      throw Problem.unavailable("query-api does not answer");
    }
  }

  private static Reply reply(HttpResponse<byte[]> answer) {
    Map<String, String> headers = new HashMap<>();
    HEADERS.forEach(
        name -> answer.headers().firstValue(name).ifPresent(value -> headers.put(name, value)));
    return new Reply(answer.statusCode(), headers, Buffer.buffer(answer.body()));
  }

  /** Null also where Prometheus's text says NaN or +Inf. */
  private static @Nullable Double gauge(String metrics, String name) {
    Matcher line = Pattern.compile("(?m)^" + name + " (-?\\d\\S*)$").matcher(metrics);
    return line.find() ? Double.valueOf(line.group(1)) : null;
  }
}
