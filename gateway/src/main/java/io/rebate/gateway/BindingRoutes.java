package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.core.money.Binding;
import io.rebate.core.order.Attribution;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.Bindings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which user a network's tag stands for. */
record BindingRoutes(Desk desk, Adopter adopter) implements Routes {
  private static final String PATH = "/v1/bindings/{network}/{tag}";

  record View(String network, String tag, String userId, Instant from) {}

  record Request(
      @Nullable String network, @Nullable String tag, Long userId, @Nullable Instant from) {
    Request {
      Check.range("userId", userId, 1, Long.MAX_VALUE);
      checkArgument(from == null || !from.isBefore(Instant.EPOCH), "from is before 1970");
    }
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get(PATH, Set.of(Role.APP, Role.SUPPORT), this::get),
        Route.put(PATH, Set.of(Role.APP), this::put),
        Route.delete(PATH, Set.of(Role.APP), this::delete));
  }

  private Reply get(Call call) {
    String network = call.network().name();
    String tag = tag(call);
    Binding binding =
        desk.read(sql -> Bindings.current(sql, network, tag)).orElseThrow(BindingRoutes::unbound);
    return reply(network, tag, binding);
  }

  private Reply put(Call call) {
    String network = call.network().name();
    String tag = tag(call);
    Request request = call.read(Request.class);
    Call.repeatsPath("network", request.network(), network);
    Call.repeatsPath("tag", request.tag(), tag);
    Bindings.Outcome outcome =
        desk.write(tx -> {
          Bindings.Outcome made = Bindings.bind(tx, network, tag, request.userId(), request.from());
          if (made instanceof Bindings.Bound bound) {
            call.log(tx, "tag.bind", subject(network, tag), view(network, tag, bound.binding()));
          }
          return made;
        });
    return switch (outcome) {
      case Bindings.Bound bound -> {
        adopter.advance(bound.adoption());
        yield reply(network, tag, bound.binding());
      }
      case Bindings.Taken(Binding other) -> {
        String span = other.until() == null ? "has the tag" : "had the tag until " + other.until();
        throw new Problem(409, "tag_taken", "User " + other.userId() + " " + span);
      }
    };
  }

  private Reply delete(Call call) {
    String network = call.network().name();
    String tag = tag(call);
    return desk.write(tx -> {
      if (!Bindings.unbind(tx, network, tag)) {
        throw unbound();
      }
      call.log(tx, "tag.unbind", subject(network, tag), Map.of());
      return Reply.noContent();
    });
  }

  private static String tag(Call call) {
    String tag = call.id("tag", Limits.TAG_BYTES);
    if (tag.startsWith(Attribution.claimTag(""))) {
      throw Problem.invalidParameter("tag", "starts with claim:, which is kept for claims");
    }
    return tag;
  }

  private static Reply reply(String network, String tag, Binding binding) {
    return Reply.ok(view(network, tag, binding));
  }

  private static View view(String network, String tag, Binding binding) {
    return new View(network, tag, Long.toString(binding.userId()), binding.from());
  }

  private static String subject(String network, String tag) {
    return "tag:" + network + ":" + tag;
  }

  private static Problem unbound() {
    return Problem.notFound("The tag is not bound");
  }
}
