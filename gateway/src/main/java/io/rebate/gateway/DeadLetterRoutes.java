package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.core.Check;
import io.rebate.core.format.Payload;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Paging.Page;
import io.rebate.service.http.Problem;
import io.rebate.store.desk.DeadLetterTray;
import io.rebate.store.desk.DeadLetterTray.Letter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows refused rows, and sends them through again. */
record DeadLetterRoutes(DeadLetterTray tray, Intake intake) implements Routes {
  private static final int PAGES_PER_REPLAY = 100;

  record View(
      String id,
      String network,
      String reason,
      String payload,
      boolean truncated,
      Instant at,
      @Nullable Instant replayedAt) {

    static View of(Letter letter) {
      return new View(
          Long.toString(letter.id()),
          letter.network(),
          letter.reason(),
          new String(letter.bytes(), UTF_8),
          letter.truncated(),
          letter.receivedAt(),
          letter.replayedAt());
    }
  }

  /** The letters to replay: those named, else those that wait. */
  record Choice(
      @Nullable List<Long> ids,
      @Nullable String network,
      @Nullable String reason,
      @Nullable String cursor) {
    Choice {
      if (ids != null) {
        checkArgument(
            network == null && reason == null && cursor == null,
            "ids cannot go with network, reason or cursor");
        checkArgument(ids.size() <= Paging.MAX_LIMIT, "ids holds over %s", Paging.MAX_LIMIT);
        ids.forEach(id -> Check.range("each of ids", id, 1, Long.MAX_VALUE));
      }
    }
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/dead-letters", Set.of(), this::list).large(),
        Route.get(
            "/v1/dead-letters/groups",
            Set.of(),
            call -> Reply.ok(Map.of("groups", tray.groups(Paging.MAX_LIMIT)))),
        Route.post("/v1/dead-letters/replay", Set.of(), this::replayMany),
        Route.post("/v1/dead-letters/{id}/replay", Set.of(), this::replayOne)
            .withBodyUpTo(Payload.MAX_BYTES));
  }

  private Reply list(Call call) {
    String replayed = call.query().get("replayed");
    if (replayed != null && !replayed.equals("true") && !replayed.equals("false")) {
      throw Problem.invalidParameter("replayed", "must be true or false");
    }
    Paging paging = Paging.of(call.query().get("limit"), call.query().get("cursor"));
    Page<Letter> page =
        page(
            paging,
            call.query().get("network"),
            call.query().get("reason"),
            "true".equals(replayed));
    return Reply.ok(page.map(View::of));
  }

  private Reply replayOne(Call call) {
    Letter letter = find(call.number("id"));
    var replay = new Replay(tray, intake, call);
    if (call.body().length() == 0) {
      replay.send(List.of(letter));
    } else {
      replay.sendCorrected(letter, call.body().getBytes());
    }
    return Reply.json(202, replay.outcome(null));
  }

  private Reply replayMany(Call call) {
    Choice choice = call.read(Choice.class);
    var replay = new Replay(tray, intake, call);
    if (choice.ids() != null) {
      replay.send(choice.ids().stream().distinct().map(this::find).toList());
      return Reply.json(202, replay.outcome(null));
    }
    String cursor = choice.cursor();
    int pages = 0;
    do {
      Page<Letter> page =
          page(new Paging(Paging.MAX_LIMIT, cursor), choice.network(), choice.reason(), false);
      replay.send(page.items());
      cursor = page.next();
    } while (cursor != null && ++pages < PAGES_PER_REPLAY);
    return Reply.json(202, replay.outcome(cursor));
  }

  private Letter find(long id) {
    return tray.find(id).orElseThrow(() -> Problem.notFound("There is no dead letter " + id));
  }

  private Page<Letter> page(
      Paging paging, @Nullable String network, @Nullable String reason, boolean replayed) {
    long before = paging.after(Long::valueOf, Long.MAX_VALUE);
    return paging.page(
        tray.list(network, reason, replayed, before, paging.limit() + 1),
        letter -> Long.toString(letter.id()));
  }
}
