package io.rebate.gateway;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.http.Paging;
import io.rebate.store.desk.ActionLog;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** The log of who did what. */
record ActionRoutes(Desk desk) implements Routes {
  record View(
      String id,
      Instant at,
      String actor,
      String action,
      String subject,
      @JsonRawValue String detail) {
    static View of(ActionLog.Line line) {
      return new View(
          Long.toString(line.id()),
          line.at(),
          line.actor(),
          line.action(),
          line.subject(),
          line.detail());
    }
  }

  @Override
  public List<Route> routes() {
    return List.of(Route.get("/v1/actions", Set.of(), this::list));
  }

  private Reply list(Call call) {
    var filter =
        new ActionLog.Filter(call.param("actor"), call.param("action"), call.param("subject"));
    Paging paging = call.paging();
    long before = paging.after(Long::valueOf, Long.MAX_VALUE);
    List<ActionLog.Line> lines =
        desk.read(sql -> ActionLog.list(sql, filter, before, paging.limit() + 1));
    return Reply.ok(paging.page(lines, line -> Long.toString(line.id())).map(View::of));
  }
}
