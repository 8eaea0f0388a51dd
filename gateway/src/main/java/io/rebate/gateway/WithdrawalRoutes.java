package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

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
import io.rebate.service.http.Paging;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.Transaction;
import io.rebate.store.payout.WithdrawalTable;
import io.rebate.store.payout.Withdrawals;
import java.util.ArrayList;
import java.util.LinkedHashSet;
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

  record Batch(List<Long> ids, @Nullable String reason) {
    Batch {
      checkArgument(
          ids != null && !ids.isEmpty() && ids.size() <= Paging.MAX_LIMIT,
          "ids must hold 1 to %s withdrawals",
          Paging.MAX_LIMIT);
      ids.forEach(id -> Check.range("each of ids", id, 1, Long.MAX_VALUE));
      if (reason != null) {
        Check.reason(reason);
      }
    }
  }

  record Declined(String id, String code, String detail) {}

  record BatchOutcome(List<WithdrawalView> done, List<Declined> refused) {}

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
    for (Step step : List.of(Step.APPROVE, Step.REJECT, Step.PAY)) {
      routes.add(
          Route.post(
              "/v1/withdrawals/" + lower(step), Set.of(Role.FINANCE), call -> takeAll(call, step)));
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
        desk.write(tx -> {
          Withdrawals.Outcome outcome = Withdrawals.request(tx, request);
          if (outcome instanceof Withdrawals.Refused refused) {
            Refusal why = refused.why();
            int status = why == Refusal.IDEMPOTENCY_KEY_REUSED ? 409 : 422;
            throw new Problem(status, lower(why), why.explanation());
          }
          return logged(call, tx, "request", (Withdrawals.Done) outcome, new Remarks(null, null));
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
    return Reply.ok(take(call, id, step, remarks));
  }

  /** Each has a transaction of its own, so one refusal stops no other. */
  private Reply takeAll(Call call, Step step) {
    Batch batch = call.read(Batch.class);
    List<WithdrawalView> done = new ArrayList<>();
    List<Declined> refused = new ArrayList<>();
    for (long id : new LinkedHashSet<>(batch.ids())) {
      try {
        done.add(take(call, id, step, new Remarks(null, batch.reason())));
      } catch (Problem why) {
        refused.add(new Declined(Long.toString(id), why.code(), String.valueOf(why.getMessage())));
      }
    }
    return Reply.ok(new BatchOutcome(done, refused));
  }

  private WithdrawalView take(Call call, long id, Step step, Remarks remarks) {
    Withdrawal after =
        desk.write(tx -> {
          Withdrawals.Outcome outcome =
              Withdrawals.take(tx, find(tx.sql(), id), step, remarks.reference(), remarks.reason());
          if (outcome instanceof Withdrawals.Refused refused) {
            String now = "; the withdrawal is " + lower(find(tx.sql(), id).status());
            throw new Problem(409, lower(refused.why()), refused.why().explanation() + now);
          }
          return logged(call, tx, lower(step), (Withdrawals.Done) outcome, remarks);
        });
    return WithdrawalView.of(after, call.caller());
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
