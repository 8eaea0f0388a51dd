package io.rebate.gateway;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.rebate.core.payout.Withdrawal;
import io.rebate.core.payout.Withdrawal.Status;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.gateway.api.Sheet;
import io.rebate.service.auth.Caller;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Params;
import io.rebate.service.http.Problem;
import io.rebate.store.payout.Withdrawals;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Withdrawals straight from MySQL: one, a user's or everyone's, as JSON or CSV. */
record WithdrawalLists(Desk desk) implements Routes {
  private static final int MOST_CSV_ROWS = 50_000;
  private static final int ROWS_PER_READ = 1000;
  private static final List<String> HEADINGS =
      List.of(
          "id",
          "userId",
          "status",
          "amountFen",
          "amountYuan",
          "payeeMethod",
          "payeeAccount",
          "payeeName",
          "reference",
          "reason",
          "requestedAt (UTC+8)",
          "updatedAt (UTC+8)");

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/withdrawals", Set.of(Role.FINANCE), call -> list(call, null))
            .largeIf(Call::wantsCsv),
        Route.get("/v1/payout-file", Set.of(Role.FINANCE), this::payoutFile).large(),
        Route.get("/v1/withdrawals/{id}", Set.of(Role.FINANCE, Role.SUPPORT), this::get),
        Route.get(
                "/v1/users/{user}/withdrawals",
                Set.of(Role.APP, Role.FINANCE, Role.SUPPORT),
                call -> list(call, call.number("user")))
            .largeIf(Call::wantsCsv));
  }

  private Reply get(Call call) {
    long id = call.number("id");
    return Reply.ok(
        WithdrawalView.of(desk.read(sql -> WithdrawalRoutes.find(sql, id)), call.caller()));
  }

  /** Of the withdrawals named, those in {@code paying}: nobody can reject these any more. */
  private Reply payoutFile(Call call) {
    List<String> ids = Splitter.on(',').splitToList(Strings.nullToEmpty(call.param("ids")));
    if (ids.size() > Paging.MAX_LIMIT) {
      throw Problem.invalidParameter("ids", "holds over " + Paging.MAX_LIMIT);
    }
    var sheet = new Sheet(HEADINGS);
    for (long id :
        ids.stream().map(text -> Params.positive("each of ids", text)).distinct().toList()) {
      Withdrawal withdrawal = desk.read(sql -> WithdrawalRoutes.find(sql, id));
      if (withdrawal.status() == Status.PAYING) {
        add(sheet, WithdrawalView.of(withdrawal, call.caller()));
      }
    }
    return sheet.download("payout");
  }

  private Reply list(Call call, @Nullable Long userId) {
    var filter = new Withdrawals.Filter(userId, status(call), call.time("from"), call.time("to"));
    if (call.wantsCsv()) {
      return sheet(filter, call.caller()).download("withdrawals");
    }
    Paging paging = call.paging();
    long before = paging.after(Long::valueOf, Long.MAX_VALUE);
    List<Withdrawal> rows =
        desk.read(sql -> Withdrawals.list(sql, filter, before, paging.limit() + 1));
    return Reply.ok(
        paging
            .page(rows, row -> Long.toString(row.id()))
            .map(row -> WithdrawalView.of(row, call.caller())));
  }

  /** The whole list or a refusal: a payout run must not take a part of it for all. */
  private Sheet sheet(Withdrawals.Filter filter, Caller caller) {
    var sheet = new Sheet(HEADINGS);
    long last = Long.MAX_VALUE;
    for (int count = 0; count <= MOST_CSV_ROWS; count += ROWS_PER_READ) {
      long before = last;
      List<Withdrawal> rows =
          desk.read(sql -> Withdrawals.list(sql, filter, before, ROWS_PER_READ));
      rows.forEach(row -> add(sheet, WithdrawalView.of(row, caller)));
      if (rows.size() < ROWS_PER_READ) {
        if (count + rows.size() > MOST_CSV_ROWS) {
          break;
        }
        return sheet;
      }
      last = rows.get(ROWS_PER_READ - 1).id();
    }
    throw new Problem(
        422,
        "too_many_rows",
        "A file holds at most " + MOST_CSV_ROWS + " rows; narrow it with status, from and to");
  }

  private static void add(Sheet sheet, WithdrawalView row) {
    sheet.add(
        row.id(),
        row.userId(),
        row.status(),
        row.amountFen(),
        Sheet.yuan(row.amountFen()),
        row.payee().method(),
        row.payee().account(),
        row.payee().name(),
        row.reference(),
        row.reason(),
        row.requestedAt(),
        row.updatedAt());
  }

  private static @Nullable Status status(Call call) {
    String text = call.param("status");
    if (text == null) {
      return null;
    }
    String all = Arrays.toString(Status.values()).toLowerCase(Locale.ROOT);
    return Enums.getIfPresent(Status.class, text.toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(() -> Problem.invalidParameter("status", "must be one of " + all));
  }
}
