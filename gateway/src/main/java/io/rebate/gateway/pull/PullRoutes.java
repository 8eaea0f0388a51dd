package io.rebate.gateway.pull;

import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Problem;
import io.rebate.store.Locking;
import io.rebate.store.desk.ActionLog;
import io.rebate.store.pull.Cursors;
import io.rebate.store.pull.Gap;
import io.rebate.store.pull.Gaps;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** The pullers' status. It comes from MySQL, so every gateway gives the same. */
public record PullRoutes(Jdbi jdbi) implements Routes {
  record Status(List<FeedView> feeds, List<GapView> gaps) {}

  record FeedView(
      String network,
      String feed,
      @Nullable String puller,
      long lagSeconds,
      Instant pulledTo,
      Instant secondPassTo,
      Instant lastPassTo,
      Cursors.@Nullable Fault fault) {}

  record GapView(
      String id, String network, String feed, Gap.Cause cause, Instant from, Instant to) {}

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/pulls", Set.of(Role.SUPPORT), call -> status()),
        Route.delete("/v1/pulls/gaps/{id}", Set.of(), this::closeGap));
  }

  private Reply status() {
    return Reply.ok(
        new Status(
            new Cursors(jdbi).standings().stream().map(PullRoutes::view).toList(),
            new Gaps(jdbi).open().stream().map(PullRoutes::view).toList()));
  }

  private Reply closeGap(Call call) {
    long id = call.number("id");
    Locking.useTransaction(
        jdbi,
        sql -> {
          if (!Gaps.close(sql, id)) {
            throw Problem.notFound("There is no such gap");
          }
          ActionLog.append(sql, call.caller().name(), "gap.close", "gap:" + id, Map.of());
        });
    return Reply.noContent();
  }

  private static FeedView view(Cursors.Standing standing) {
    return new FeedView(
        standing.feed().network(),
        standing.feed().name(),
        standing.puller(),
        PullGauges.lagSeconds(standing),
        standing.firstPassTo(),
        standing.secondPassTo(),
        standing.lastPassTo(),
        standing.fault());
  }

  private static GapView view(Gaps.Open open) {
    Gap gap = open.gap();
    return new GapView(
        Long.toString(open.id()),
        gap.feed().network(),
        gap.feed().name(),
        gap.cause(),
        gap.from(),
        gap.to());
  }
}
