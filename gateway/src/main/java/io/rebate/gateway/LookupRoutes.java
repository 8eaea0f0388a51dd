package io.rebate.gateway;

import io.rebate.core.order.OrderKey;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Paging.Page;
import io.rebate.service.http.Problem;
import io.rebate.store.desk.Disputes;
import io.rebate.store.desk.OrderSearch;
import io.rebate.store.desk.OrderTrail;
import io.rebate.store.desk.UserBindings;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Support's searches. They change nothing. */
record LookupRoutes(Jdbi jdbi) implements Routes {

  record BindingView(String network, String tag, Instant from, @Nullable Instant until) {}

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/orders", Set.of(Role.SUPPORT), this::byNumber),
        Route.get("/v1/unowned-orders", Set.of(Role.SUPPORT), this::unowned),
        Route.get("/v1/disputed-orders", Set.of(Role.SUPPORT), this::disputed),
        Route.get("/v1/users/{user}/bindings", Set.of(Role.APP, Role.SUPPORT), this::bindings));
  }

  private Reply byNumber(Call call) {
    String number = call.param("number");
    if (number == null) {
      throw Problem.invalidParameter("number", "is required: a line's id, or a buyer's number");
    }
    String only = network(call);
    Collection<String> networks = only == null ? call.networks().names() : List.of(only);
    Paging paging = call.paging();
    OrderKey after = paging.after(Positions::order, new OrderKey("", ""));
    List<OrderKey> keys =
        List.copyOf(
            jdbi.withHandle(sql -> OrderSearch.byNumber(sql, networks, number))
                .tailSet(after, false));
    return trails(paging.page(keys, Positions::of));
  }

  private Reply unowned(Call call) {
    String network = network(call);
    Paging paging = call.paging();
    OrderSearch.Place before =
        paging.after(
            Positions::timed,
            new OrderSearch.Place(Instant.ofEpochMilli(Long.MAX_VALUE), new OrderKey("", "")));
    List<OrderSearch.Place> places =
        jdbi.withHandle(sql -> OrderSearch.unowned(sql, network, before, paging.limit() + 1));
    return trails(paging.page(places, Positions::of).map(OrderSearch.Place::key));
  }

  private Reply disputed(Call call) {
    Paging paging = call.paging();
    OrderSearch.Place after =
        paging.after(
            Positions::timed,
            new OrderSearch.Place(Instant.ofEpochMilli(Long.MIN_VALUE), new OrderKey("", "")));
    List<OrderSearch.Place> places =
        jdbi.withHandle(sql -> Disputes.list(sql, after, paging.limit() + 1));
    return trails(paging.page(places, Positions::of).map(OrderSearch.Place::key));
  }

  private Reply bindings(Call call) {
    long userId = call.number("user");
    Paging paging = call.paging();
    UserBindings.Place after = paging.after(Positions::binding, UserBindings.Place.START);
    List<UserBindings.Held> held =
        jdbi.withHandle(sql -> UserBindings.list(sql, userId, after, paging.limit() + 1));
    return Reply.ok(
        paging
            .page(held, b -> Positions.of(b.place()))
            .map(b -> new BindingView(b.place().network(), b.place().tag(), b.from(), b.until())));
  }

  private Reply trails(Page<OrderKey> keys) {
    return Reply.ok(keys.map(key -> OrderView.of(OrderTrail.find(jdbi, key).orElseThrow())));
  }

  private static @Nullable String network(Call call) {
    String name = call.param("network");
    return name == null ? null : call.network(name).name();
  }
}
