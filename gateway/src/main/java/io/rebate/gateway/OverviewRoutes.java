package io.rebate.gateway;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rebate.core.ChinaTime;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.store.desk.Arrears;
import io.rebate.store.desk.Attention;
import io.rebate.store.pull.Cursors;
import io.rebate.store.pull.Gaps;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;

/** How the system is doing. It waits for nothing but MySQL: the rest was measured beforehand. */
record OverviewRoutes(Jdbi jdbi, Pulse pulse, JobWatch jobs) implements Routes {
  record Needs(
      long deadLetters,
      @JsonUnwrapped Attention waiting,
      long overdueHolds,
      boolean paused,
      List<String> failingPullers,
      int pullGaps,
      List<String> jobsDown,
      boolean flinkAway,
      boolean queryApiAway) {}

  record Overview(LocalDate today, Needs attention, List<Pulse.Sample> samples) {}

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/overview", Set.of(Role.SUPPORT, Role.FINANCE), call -> overview()));
  }

  private Reply overview() {
    Arrears arrears = jdbi.withHandle(Arrears::read);
    List<String> failingPullers =
        new Cursors(jdbi)
            .standings().stream()
                .filter(standing -> standing.fault() != null)
                .map(standing -> standing.feed().network())
                .distinct()
                .toList();
    var needs =
        new Needs(
            arrears.deadLetters(),
            jdbi.withHandle(Attention::read),
            arrears.overdueHolds(),
            arrears.paused(),
            failingPullers,
            new Gaps(jdbi).open().size(),
            jobs.down(),
            jobs.flinkIsAway(),
            pulse.queryApiIsAway());
    return Reply.ok(new Overview(ChinaTime.day(Instant.now()), needs, pulse.samples()));
  }
}
