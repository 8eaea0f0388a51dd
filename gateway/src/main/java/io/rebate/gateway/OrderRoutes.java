package io.rebate.gateway;

import io.rebate.core.Limits;
import io.rebate.core.order.OrderKey;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Problem;
import io.rebate.store.desk.OrderTrail;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;

/** Support's look-up of an order, straight from MySQL. */
record OrderRoutes(Jdbi jdbi) implements Routes {
  @Override
  public List<Route> routes() {
    return List.of(Route.get("/v1/orders/{network}/{order}", Set.of(Role.SUPPORT), this::get));
  }

  private Reply get(Call call) {
    var key = new OrderKey(call.network().name(), call.id("order", Limits.ID_BYTES));
    return OrderTrail.find(jdbi, key)
        .map(trail -> Reply.ok(OrderView.of(trail)))
        .orElseThrow(() -> Problem.notFound("No such order has been booked"));
  }
}
