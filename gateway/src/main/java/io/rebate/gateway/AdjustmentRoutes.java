package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.http.Problem;
import io.rebate.store.correction.Adjustments;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Money that an operator gives to a user, or takes back. */
record AdjustmentRoutes(Desk desk) implements Routes {
  record Body(Long amountFen, String reason) {
    Body {
      Check.range("amountFen", amountFen, -Limits.MAX_FEN, Limits.MAX_FEN);
      checkArgument(amountFen != 0, "amountFen must not be 0");
      Check.reason(reason);
    }
  }

  record View(String userId, long amountFen, String reason, long accountVersion, Instant at) {}

  @Override
  public List<Route> routes() {
    return List.of(Route.post("/v1/users/{user}/adjustments", Set.of(), this::post));
  }

  private Reply post(Call call) {
    long userId = call.number("user");
    String key = call.idempotencyKey();
    Body body = call.read(Body.class);
    var request = new Adjustments.Request(userId, key, body.amountFen(), body.reason());
    Adjustments.Adjustment made =
        desk.write(tx -> {
          Adjustments.Adjustment adjustment = Adjustments.make(tx, request);
          if (adjustment.isNew()) {
            call.log(tx, "user.adjust", "user:" + userId, body);
          }
          return adjustment;
        });
    if (!made.request().equals(request)) {
      throw new Problem(409, "idempotency_key_reused", "The key was used for another adjustment");
    }
    return Reply.json(
        201,
        new View(
            Long.toString(userId),
            body.amountFen(),
            body.reason(),
            made.accountVersion(),
            made.at()));
  }
}
