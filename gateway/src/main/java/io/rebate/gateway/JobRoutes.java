package io.rebate.gateway;

import static java.util.Objects.requireNonNull;

import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.flink.FlinkException;
import io.rebate.service.flink.Operation;
import io.rebate.service.flink.Run;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Problem;
import io.rebate.store.desk.ActionLog;
import io.rebate.store.desk.Savepoints;
import io.rebate.store.desk.Savepoints.Savepoint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The Flink jobs' state, and savepoints of the one that has state.
 *
 * @param webUrl where an operator's browser finds Flink's web UI
 */
record JobRoutes(Jdbi jdbi, JobWatch watch, @Nullable String webUrl) implements Routes {
  private static final String REQUESTS = "/v1/savepoint-requests";

  /** Flink's ids of the job and of the request, so that any gateway can follow it. */
  private static final Pattern REQUEST_ID = Pattern.compile("([0-9a-f]{32})-([0-9a-f]{32})");

  record Jobs(List<JobWatch.JobView> jobs, @Nullable String problem, @Nullable String webUrl) {}

  record Request(String id, String status, @Nullable String location, @Nullable String failure) {}

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/jobs", Set.of(Role.SUPPORT), call -> jobs()),
        Route.get("/v1/savepoints", Set.of(Role.SUPPORT), this::savepoints),
        Route.post(REQUESTS, Set.of(), call -> needingFlink(() -> request(call))),
        Route.get(REQUESTS + "/{id}", Set.of(), call -> needingFlink(() -> follow(call))));
  }

  private Reply jobs() {
    try {
      return Reply.ok(new Jobs(watch.jobs(), null, webUrl));
    } catch (FlinkException e) {
      return Reply.ok(new Jobs(List.of(), e.getMessage(), webUrl));
    }
  }

  private Reply savepoints(Call call) {
    Paging paging = call.paging();
    long before = paging.after(Long::valueOf, Long.MAX_VALUE);
    List<Savepoint> found =
        jdbi.withHandle(sql -> Savepoints.list(sql, before, paging.limit() + 1));
    return Reply.ok(paging.page(found, last -> Long.toString(last.takenAt().toEpochMilli())));
  }

  private Reply request(Call call) {
    Run run =
        JobWatch.current(Run.all(watch.flink()), Run.ORDERS)
            .filter(Run::isWhole)
            .orElseThrow(() -> new Problem(409, "job_not_running", Run.ORDERS + " is not running"));
    JsonNode receipt = watch.flink().send("POST", "/jobs/" + run.id() + "/savepoints", Map.of());
    String id = run.id() + "-" + receipt.path("request-id").asString();
    jdbi.useHandle(sql ->
        ActionLog.append(
            sql, call.caller().name(), "job.savepoint", "job:" + Run.ORDERS, Map.of("id", id)));
    return Reply.json(202, new Request(id, "running", null, null))
        .withHeader("Location", REQUESTS + "/" + id);
  }

  private Reply follow(Call call) {
    Matcher id = REQUEST_ID.matcher(requireNonNull(call.path().get("id")));
    if (!id.matches()) {
      throw Problem.notFound("There is no such request");
    }
    Operation operation =
        Operation.at(watch.flink(), "/jobs/" + id.group(1) + "/savepoints/" + id.group(2));
    String status =
        !operation.ended() ? "running" : operation.failure() == null ? "done" : "failed";
    return Reply.ok(new Request(id.group(), status, operation.location(), operation.failure()));
  }

  private static Reply needingFlink(Supplier<Reply> work) {
    try {
      return work.get();
    } catch (FlinkException e) {
      String detail = String.valueOf(e.getMessage());
      throw e.isNotFound() ? Problem.notFound(detail) : Problem.unavailable(detail);
    }
  }
}
