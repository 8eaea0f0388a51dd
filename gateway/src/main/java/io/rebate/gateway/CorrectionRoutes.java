package io.rebate.gateway;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rebate.core.money.Effect;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.Rulebooks;
import io.rebate.store.booking.Transaction;
import io.rebate.store.correction.Correction;
import io.rebate.store.correction.CorrectionTable;
import io.rebate.store.correction.Corrections;
import io.rebate.store.correction.Selection;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Starts, shows and cancels the operator's corrections of orders. */
record CorrectionRoutes(Desk desk, Corrector corrector) implements Routes {
  private static final String PATH = "/v1/corrections";

  record View(
      String id,
      Correction.Kind kind,
      boolean dryRun,
      Correction.Status status,
      Selection selection,
      @Nullable Long rulebookVersion,
      @Nullable String toUserId,
      @Nullable String reason,
      String actor,
      long examined,
      long total,
      @JsonUnwrapped Effect effect,
      Instant startedAt,
      @Nullable Instant endedAt) {

    static View of(Correction correction) {
      Correction.Request request = correction.request();
      return new View(
          Long.toString(correction.id()),
          request.kind(),
          request.dryRun(),
          correction.status(),
          request.selection(),
          request.rulebookVersion(),
          request.toUserId() == null ? null : request.toUserId().toString(),
          request.reason(),
          request.actor(),
          correction.examined(),
          correction.total(),
          correction.effect(),
          correction.startedAt(),
          correction.endedAt());
    }
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.post(PATH + "/reprice", Set.of(), this::reprice)
            .withBodyUpTo(RulebookRoutes.MAX_BYTES)
            .largeIf(call -> call.body().length() > Route.SMALL_BODY_BYTES),
        Route.post(
            PATH + "/reassign", Set.of(), call -> start(call, CorrectionBodies.Reassign.class)),
        Route.post(
            PATH + "/release", Set.of(), call -> start(call, CorrectionBodies.Release.class)),
        Route.post(PATH + "/clear-dispute", Set.of(), this::clearDispute),
        Route.get(PATH, Set.of(Role.SUPPORT), this::list),
        Route.get(PATH + "/{id}", Set.of(Role.SUPPORT), this::get),
        Route.post(PATH + "/{id}/cancel", Set.of(), this::cancel));
  }

  private Reply reprice(Call call) {
    var body = call.read(CorrectionBodies.Reprice.class);
    Long version = body.rulebookVersion();
    long newest = desk.read(Rulebooks::newest).number();
    if (version != null && (version < 0 || version > newest)) {
      throw Call.invalidField("rulebookVersion is not published; the newest is " + newest);
    }
    Rulebook draft =
        body.rulebook() == null ? null : RulebookRoutes.checked(body.rulebook(), call.networks());
    return start(call, body, draft, tx -> {});
  }

  private Reply clearDispute(Call call) {
    var body = call.read(CorrectionBodies.ClearDispute.class);
    return start(
        call,
        body,
        null,
        tx -> {
          long version = tx.lock(List.of(body.key())).getFirst().version();
          if (version > 0 && body.orderVersion() != null && body.orderVersion() != version) {
            throw new Problem(409, "order_changed", "The order is now at version " + version);
          }
        });
  }

  private Reply start(Call call, Class<? extends CorrectionBodies.Body> type) {
    return start(call, call.read(type), null, tx -> {});
  }

  private Reply start(
      Call call,
      CorrectionBodies.Body body,
      @Nullable Rulebook draft,
      Consumer<Transaction> guard) {
    Correction.Request request = body.toRequest(call.caller().name());
    String network = request.selection().network();
    if (network != null && call.networks().find(network).isEmpty()) {
      throw Call.invalidField("network is not one of " + call.networks().names());
    }
    Correction started;
    try {
      started =
          desk.write(tx -> {
            guard.accept(tx);
            Correction stored = corrector.corrections().start(tx, request, draft);
            if (!request.dryRun()) {
              log(call, tx, request.kind().name().toLowerCase(Locale.ROOT), stored);
            }
            return stored;
          });
    } catch (Corrections.NotFound e) {
      throw Problem.notFound(String.valueOf(e.getMessage()));
    }
    Correction correction = corrector.hurry(started);
    return Reply.json(
            correction.status() == Correction.Status.RUNNING ? 202 : 200, View.of(correction))
        .withHeader("Location", PATH + "/" + correction.id());
  }

  private Reply list(Call call) {
    Paging paging = call.paging();
    long before = paging.after(Long::parseLong, Long.MAX_VALUE);
    Correction.Status status = filter(call, "status", List.of(Correction.Status.values()));
    Boolean dryRun = filter(call, "dryRun", List.of(true, false));
    List<Correction> found =
        desk.read(sql -> CorrectionTable.list(sql, status, dryRun, before, paging.limit() + 1));
    return Reply.ok(paging.page(found.stream().map(View::of).toList(), View::id));
  }

  private Reply get(Call call) {
    long id = call.number("id");
    return Reply.ok(View.of(desk.read(sql -> find(sql, id))));
  }

  private Reply cancel(Call call) {
    long id = call.number("id");
    return desk.write(tx -> {
      boolean stopped = CorrectionTable.cancel(tx, id);
      Correction correction = find(tx.sql(), id);
      if (correction.status() == Correction.Status.DONE) {
        throw new Problem(409, "correction_done", "The correction has already run to its end");
      }
      if (stopped && !correction.request().dryRun()) {
        log(call, tx, "cancel", correction);
      }
      return Reply.ok(View.of(correction));
    });
  }

  private static void log(Call call, Transaction tx, String verb, Correction correction) {
    record Detail(
        Selection selection,
        @Nullable Long rulebookVersion,
        @Nullable String toUserId,
        @Nullable String reason) {}
    View view = View.of(correction);
    call.log(
        tx,
        "correction." + verb,
        "correction:" + view.id(),
        new Detail(view.selection(), view.rulebookVersion(), view.toUserId(), view.reason()));
  }

  private static Correction find(Handle sql, long id) {
    return CorrectionTable.find(sql, id).orElseThrow(() -> Problem.notFound("No such correction"));
  }

  private static <T> @Nullable T filter(Call call, String name, List<T> choices) {
    String text = call.param(name);
    if (text == null) {
      return null;
    }
    String known = choices.toString().toLowerCase(Locale.ROOT);
    return choices.stream()
        .filter(choice -> choice.toString().equalsIgnoreCase(text))
        .findAny()
        .orElseThrow(() -> Problem.invalidParameter(name, "must be one of " + known));
  }
}
