package io.rebate.gateway.api;

import com.google.common.base.Throwables;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.rebate.core.format.Networks;
import io.rebate.service.auth.Authenticator;
import io.rebate.service.auth.Caller;
import io.rebate.service.http.Problem;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each request through the same steps: key, role, a place in its lane, body, handler. */
public final class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final String CALLER = "caller";

  private final Authenticator authenticator;
  private final Networks networks;
  private final MeterRegistry metrics;

  public Dispatcher(Authenticator authenticator, Networks networks, MeterRegistry metrics) {
    this.authenticator = authenticator;
    this.networks = networks;
    this.metrics = metrics;
  }

  /** Adds the routes, each with the lane that it runs in, behind the check of the key. */
  public void mount(Router router, Map<Route, Lane> routes) {
    router
        .route("/v1/*")
        .handler(http -> http.put(CALLER, authenticator.authenticate(http.request())).next());
    routes.forEach((route, lane) ->
        router
            .route(route.method(), route.path().replaceAll("\\{(\\w+)}", ":$1"))
            .handler(http -> dispatch(http, route, lane)));
  }

  private void dispatch(RoutingContext http, Route route, Lane lane) {
    HttpServerRequest request = http.request();
    Timer.Sample started = Timer.start(metrics);
    http.addHeadersEndHandler(sent -> started.stop(timer(route, http.response().getStatusCode())));
    Caller caller = http.get(CALLER);
    caller.requireAny(route.roles());
    var query = http.queryParams();
    Lane.Place place = lane.enter();
    new Upload(place, Math.min(route.maxBodyBytes(), lane.maxBodyBytes()))
        .receive(request)
        .map(body -> new Call(caller, networks, http.pathParams(), query, request.headers(), body))
        .compose(call ->
            Future.fromCompletionStage(
                place.run(route.isLarge().test(call), () -> route.handler().apply(call)),
                http.vertx().getOrCreateContext()))
        .compose(reply -> {
          place.holdReply(reply.body().length(), route.method().equals(HttpMethod.GET));
          return reply.send(http.response()).otherwiseEmpty();
        })
        .andThen(done -> place.leave())
        .onFailure(failure -> problem(failure).send(request));
  }

  private Timer timer(Route route, int status) {
    return Timer.builder("rebate.gateway.requests")
        .tag("route", route.method() + " " + route.path())
        .tag("status", Integer.toString(status))
        .register(metrics);
  }

  private static Problem problem(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof SQLTransientException
          || cause instanceof SQLRecoverableException
          || cause instanceof SQLNonTransientConnectionException) {
        LOG.warn("MySQL is away or busy: {}", cause.getMessage());
        return Problem.unavailable("MySQL is away or busy; the call is safe to repeat");
      }
    }
    return Problem.of(failure);
  }
}
