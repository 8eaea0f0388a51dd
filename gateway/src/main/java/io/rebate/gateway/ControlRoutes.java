package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import io.rebate.core.Check;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.store.booking.Controls;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The pause switch. The answer also tells what only an import sets. */
record ControlRoutes(Desk desk) implements Routes {
  private static final String PATH = "/v1/controls";

  record Body(Boolean paused, String reason) {
    Body {
      checkArgument(paused != null, "paused must be true or false");
      Check.reason(reason);
    }
  }

  record View(boolean paused, boolean importing, @Nullable Instant cutover) {}

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get(PATH, Set.of(Role.SUPPORT, Role.FINANCE), call -> desk.read(ControlRoutes::show)),
        Route.put(PATH, Set.of(), this::put));
  }

  private Reply put(Call call) {
    Body body = call.read(Body.class);
    return desk.write(tx -> {
      if (Controls.pause(tx, body.paused())) {
        call.log(tx, body.paused() ? "controls.pause" : "controls.resume", "controls", body);
      }
      return show(tx.sql());
    });
  }

  private static Reply show(Handle sql) {
    Controls controls = Controls.find(sql);
    return Reply.ok(new View(controls.paused(), controls.importing(), controls.cutover()));
  }
}
