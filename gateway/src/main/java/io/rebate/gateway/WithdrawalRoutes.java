package io.rebate.gateway;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.core.payout.Payee;
import io.rebate.core.payout.Refusal;
import io.rebate.core.payout.Step;
import io.rebate.core.payout.Withdrawal;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.Transaction;
import io.rebate.store.payout.WithdrawalTable;
import io.rebate.store.payout.Withdrawals;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The app's request for a withdrawal, and finance's steps. */
record WithdrawalRoutes(Desk desk) implements Routes {
  record Request(Long amountFen, Payee payee) {
    Request {
      Check.range("amountFen", amountFen, 1, Limits.MAX_FEN);
      Payee.check(payee);
    }
  }

  /** The same for a repeat, however far the withdrawal has come since. */
  record Receipt(String id, Withdrawal.Status status, long amountFen, long accountVersion) {}

  record Remarks(@Nullable String reference, @Nullable String reason) {
    Remarks {
      Check.id("reference", reference, Limits.REFERENCE_BYTES);
      if (reason != null) {
        Check.reason(reason);
      }
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Logged(
      String userId, long amountFen, @Nullable String reference, @Nullable String reason) {}

  @Override
  public List<Route> routes() {
    List<Route> routes = new ArrayList<>();
    routes.add(Route.post("/v1/users/{user}/withdrawals", Set.of(Role.APP), this::request));
    for (Step step : Step.values()) {
      routes.add(
          Route.post(
              "/v1/withdrawals/{id}/" + lower(step),
              Set.of(Role.FINANCE),
              call -> take(call, step)));
    }
    return routes;
  }

  static Withdrawal find(Handle sql, long id) {
    return WithdrawalTable.find(sql, id)
        .orElseThrow(() -> Problem.notFound("There is no withdrawal " + id));
  }

  private Reply request(Call call) {
    long userId = call.number("user");
    String key = call.idempotencyKey();
    Request body = call.read(Request.class);
    var request = new Withdrawal.Request(userId, key, body.amountFen(), body.payee());
    Withdrawal made =
        desk.write(
            tx -> {
              Withdrawals.Outcome outcome = Withdrawals.request(tx, request);
              if (outcome instanceof Withdrawals.Refused refused) {
                Refusal why = refused.why();
                int status = why == Refusal.IDEMPOTENCY_KEY_REUSED ? 409 : 422;
                throw new Problem(status, lower(why), why.explanation());
              }
              return logged(
                  call, tx, "request", (Withdrawals.Done) outcome, new Remarks(null, null));
            });
    return Reply.json(
        201,
        new Receipt(
            Long.toString(made.id()),
            Withdrawal.Status.REQUESTED,
            request.amountFen(),
            made.accountVersion()));
  }

  private Reply take(Call call, Step step) {
    long id = call.number("id");
    Remarks remarks =
        call.body().length() == 0 && step != Step.PAID
            ? new Remarks(null, null)
            : call.read(Remarks.class);
    if ((remarks.reference() != null) != (step == Step.PAID)) {
      throw Call.invalidField("reference must go with paid, and with no other step");
    }
    Withdrawal after =
        desk.write(
            tx -> {
              Withdrawals.Outcome outcome =
                  Withdrawals.take(
                      tx, find(tx.sql(), id), step, remarks.reference(), remarks.reason());
              if (outcome instanceof Withdrawals.Refused refused) {
                String now = "; the withdrawal is " + lower(find(tx.sql(), id).status());
                throw new Problem(409, lower(refused.why()), refused.why().explanation() + now);
              }
              return logged(call, tx, lower(step), (Withdrawals.Done) outcome, remarks);
            });
    return Reply.ok(WithdrawalView.of(after, call.caller()));
  }

  private static Withdrawal logged(
      Call call, Transaction tx, String verb, Withdrawals.Done done, Remarks remarks) {
    Withdrawal withdrawal = done.withdrawal();
    Withdrawal.Request request = withdrawal.request();
    if (!done.repeat()) {
      call.log(
          tx,
          "withdrawal." + verb,
          "withdrawal:" + withdrawal.id(),
          new Logged(
              Long.toString(request.userId()),
              request.amountFen(),
              remarks.reference(),
              remarks.reason()));
    }
    return withdrawal;
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
