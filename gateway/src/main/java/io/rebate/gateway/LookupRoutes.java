package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.rebate.core.order.OrderKey;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Paging.Page;
import io.rebate.service.http.Problem;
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
  /** No id, network or tag holds one. */
  private static final String GAP = "\n";

  record BindingView(String network, String tag, Instant from, @Nullable Instant until) {}

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/orders", Set.of(Role.SUPPORT), this::byNumber),
        Route.get("/v1/unowned-orders", Set.of(Role.SUPPORT), this::unowned),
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
    OrderKey after = paging.after(text -> key(parts(text, 2)), new OrderKey("", ""));
    List<OrderKey> keys =
        List.copyOf(
            jdbi.withHandle(sql -> OrderSearch.byNumber(sql, networks, number))
                .tailSet(after, false));
    return trails(paging.page(keys, LookupRoutes::position));
  }

  private Reply unowned(Call call) {
    String network = network(call);
    Paging paging = call.paging();
    OrderSearch.Place before =
        paging.after(
            text -> {
              List<String> parts = parts(text, 3);
              return new OrderSearch.Place(
                  Instant.ofEpochMilli(Long.parseLong(parts.get(2))), key(parts));
            },
            new OrderSearch.Place(Instant.ofEpochMilli(Long.MAX_VALUE), new OrderKey("", "")));
    List<OrderSearch.Place> places =
        jdbi.withHandle(sql -> OrderSearch.unowned(sql, network, before, paging.limit() + 1));
    return trails(
        paging
            .page(places, place -> position(place.key()) + GAP + place.createdAt().toEpochMilli())
            .map(OrderSearch.Place::key));
  }

  private Reply bindings(Call call) {
    long userId = call.number("user");
    Paging paging = call.paging();
    UserBindings.Place after =
        paging.after(
            text -> {
              List<String> parts = parts(text, 3);
              return new UserBindings.Place(
                  parts.get(0), parts.get(1), Integer.parseInt(parts.get(2)));
            },
            UserBindings.Place.START);
    List<UserBindings.Held> held =
        jdbi.withHandle(sql -> UserBindings.list(sql, userId, after, paging.limit() + 1));
    return Reply.ok(
        paging
            .page(held, b -> b.place().network() + GAP + b.place().tag() + GAP + b.place().span())
            .map(b -> new BindingView(b.place().network(), b.place().tag(), b.from(), b.until())));
  }

  private Reply trails(Page<OrderKey> keys) {
    return Reply.ok(keys.map(key -> OrderView.of(OrderTrail.find(jdbi, key).orElseThrow())));
  }

  private static @Nullable String network(Call call) {
    String name = call.param("network");
    return name == null ? null : call.network(name).name();
  }

  private static String position(OrderKey key) {
    return key.network() + GAP + key.orderId();
  }

  private static OrderKey key(List<String> parts) {
    return new OrderKey(parts.get(0), parts.get(1));
  }

  private static List<String> parts(String position, int count) {
    List<String> parts = Splitter.on(GAP).splitToList(position);
    checkArgument(parts.size() == count);
    return parts;
  }
}
