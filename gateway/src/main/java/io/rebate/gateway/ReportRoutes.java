package io.rebate.gateway;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Strings;
import io.rebate.core.ChinaTime;
import io.rebate.core.money.DailyTotals.Day;
import io.rebate.core.money.DailyTotals.Figures;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.gateway.api.Sheet;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.TotalsTable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** The platform's figures, from the totals that each booking keeps and the audit checks. */
record ReportRoutes(Jdbi jdbi, OwedCount owed) implements Routes {
  private static final int USUAL_DAYS = 30;
  private static final int MOST_DAYS = 366;
  private static final List<String> HEADINGS =
      List.of(
          "day (UTC+8)",
          "network",
          "orders",
          "salesYuan",
          "commissionYuan",
          "rebateYuan",
          "marginYuan",
          "releasedYuan",
          "clawbackYuan",
          "payoutYuan",
          "adjustmentYuan");

  record Sums(@JsonUnwrapped Figures figures, long marginFen) {
    static Sums of(Figures figures) {
      return new Sums(figures, figures.marginFen());
    }
  }

  /** Payouts and adjustments belong to no network. */
  record Line(LocalDate day, @Nullable String network, @JsonUnwrapped Sums sums) {}

  record Report(
      LocalDate from, LocalDate to, Collection<String> networks, List<Line> rows, Sums total) {}

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/reports/daily", Set.of(Role.FINANCE), this::daily),
        Route.get("/v1/reports/owed", Set.of(Role.FINANCE), call -> Reply.ok(owed.latest())));
  }

  private Reply daily(Call call) {
    LocalDate to = day(call, "to", ChinaTime.day(Instant.now()));
    LocalDate from = day(call, "from", to.minusDays(USUAL_DAYS - 1));
    if (from.isAfter(to) || !from.plusDays(MOST_DAYS).isAfter(to)) {
      throw Problem.invalidParameter("from", "and to must span 1 to " + MOST_DAYS + " days");
    }
    String name = call.param("network");
    String only = name == null ? null : call.network(name).name();
    boolean csv = call.wantsCsv();

    List<Line> rows = new ArrayList<>();
    Figures total = Figures.ZERO;
    for (var day : jdbi.withHandle(sql -> TotalsTable.read(sql, from, to)).days().entrySet()) {
      Day key = day.getKey();
      if (only == null || only.equals(key.network())) {
        rows.add(new Line(key.date(), Strings.emptyToNull(key.network()), Sums.of(day.getValue())));
        total = total.plus(day.getValue());
      }
    }
    return csv
        ? sheet(rows).download("report-" + from + "-" + to)
        : Reply.ok(new Report(from, to, call.networks().names(), rows, Sums.of(total)));
  }

  /** It has no row of totals, which a sum over a column would count twice. */
  private static Sheet sheet(List<Line> rows) {
    var sheet = new Sheet(HEADINGS);
    for (Line row : rows) {
      Figures figures = row.sums().figures();
      sheet.add(
          row.day(),
          row.network(),
          figures.orders(),
          Sheet.yuan(figures.salesFen()),
          Sheet.yuan(figures.commissionFen()),
          Sheet.yuan(figures.rebateFen()),
          Sheet.yuan(figures.marginFen()),
          Sheet.yuan(figures.releasedFen()),
          Sheet.yuan(figures.clawbackFen()),
          Sheet.yuan(figures.payoutFen()),
          Sheet.yuan(figures.adjustmentFen()));
    }
    return sheet;
  }

  private static LocalDate day(Call call, String name, LocalDate otherwise) {
    String text = call.param(name);
    if (text == null) {
      return otherwise;
    }
    Problem refusal = Problem.invalidParameter(name, "must be a date such as 2026-11-11");
    if (!text.matches("[1-9]\\d{3}-.*")) {
      throw refusal;
    }
    try {
      return LocalDate.parse(text);
    } catch (DateTimeParseException _) {
      throw refusal;
    }
  }
}
