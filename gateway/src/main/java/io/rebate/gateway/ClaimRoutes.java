package io.rebate.gateway;

import io.rebate.core.Check;
import io.rebate.core.ChinaTime;
import io.rebate.core.Limits;
import io.rebate.core.payout.Refusal;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Problem;
import io.rebate.store.desk.Claims;
import io.rebate.store.read.ShownOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** A buyer's claim to an order that came with no owner. */
record ClaimRoutes(Desk desk, Adopter adopter) implements Routes {
  record Request(String network, String orderNumber) {
    Request {
      Check.requiredId("network", network, Limits.NETWORK_BYTES);
      // Buyers paste the number from the shop's app, with whatever stood around it.
      orderNumber = orderNumber == null ? orderNumber : orderNumber.strip();
      Check.requiredId("orderNumber", orderNumber, Limits.ID_BYTES);
    }
  }

  record View(String network, String orderNumber, List<ShownOrder> lines) {}

  @Override
  public List<Route> routes() {
    return List.of(Route.post("/v1/users/{user}/claims", Set.of(Role.APP), this::claim));
  }

  private Reply claim(Call call) {
    long userId = call.number("user");
    Request request = call.read(Request.class);
    String network = call.network(request.network()).name();
    Claims.Outcome outcome =
        desk.write(tx -> {
          Claims.Outcome made = Claims.claim(tx, userId, network, request.orderNumber());
          if (made instanceof Claims.Won won && !won.repeat()) {
            call.log(tx, "user.claim", "user:" + userId, request);
          }
          return made;
        });
    if (!(outcome instanceof Claims.Won won)) {
      throw problem(((Claims.Refused) outcome).why());
    }
    adopter.advance(won.adoption());
    return Reply.ok(
        new View(network, request.orderNumber(), desk.read(sql -> lines(sql, won, userId))));
  }

  /** A later line that names another user is that user's, and is not shown. */
  private static List<ShownOrder> lines(Handle sql, Claims.Won won, long userId) {
    return won.lines().stream()
        .flatMap(key -> ShownOrder.find(sql, key).stream())
        .filter(line -> Long.toString(userId).equals(line.userId()))
        .toList();
  }

  private static Problem problem(Refusal why) {
    String code = why.name().toLowerCase(Locale.ROOT);
    if (why == Refusal.TOO_MANY_CLAIMS) {
      Instant now = Instant.now();
      Instant midnight = ChinaTime.startOf(ChinaTime.day(now).plusDays(1));
      return new Problem(429, code, why.explanation(), Duration.between(now, midnight));
    }
    int status = why == Refusal.NOT_FOUND ? 404 : why == Refusal.ORDER_TAKEN ? 409 : 422;
    return new Problem(status, code, why.explanation());
  }
}
