package io.rebate.e2e.drill;

import io.rebate.cli.sale.Player;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Source;
import io.rebate.cli.sale.Story;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.JsonNode;

/** Unbinds a tag and gives it to another user, while its earlier orders are still arriving. */
final class Handovers {
  private final Rig rig;
  private final Script script;
  private final Expected expected;
  private final Iterator<Setup.Binding> bindings;
  private int done;

  Handovers(Rig rig, Script script, Expected expected) {
    this.rig = rig;
    this.script = script;
    this.expected = expected;
    List<Setup.Binding> own = new ArrayList<>(script.sale().setup().bindings());
    own.removeIf(binding -> binding.late() || binding.source() != Source.NATIVE);
    Collections.shuffle(own, new Random(script.seed()));
    bindings = own.iterator();
  }

  void passOnNext() {
    // An order created after the handover, but sent before it, would go by its time of arrival.
    if (!bindings.hasNext() || Instant.now().isBefore(script.holdsEnd())) {
      return;
    }
    Setup.Binding binding = bindings.next();
    long heir = script.users().get(done % script.users().size());
    Service.Answer unbound = rig.gateway.delete(Player.path(binding));
    unbound.require(unbound.attempts() > 1 && unbound.status() == 404 ? 404 : 204);
    JsonNode bound =
        rig.gateway.put(Player.path(binding), Map.of("userId", heir)).require(200).json();
    Instant at = Instant.parse(bound.required("from").asString());
    expected.passOn(binding, at, heir);
    done++;

    List<Story> eitherSide = List.of(order(binding, at.minusMillis(1)), order(binding, at));
    expected.add(eitherSide);
    Feeder.deliver(rig.gateway, eitherSide);
  }

  String summary() {
    return done + " tags changed hands";
  }

  private Story order(Setup.Binding binding, Instant at) {
    var paid = new Story.Report(at, Story.Stage.PAID, false, 9_900, 495L, null);
    return new Story(
        Source.NATIVE,
        "handover-" + at.toEpochMilli(),
        at,
        script.nativeProduct(),
        true,
        "plain",
        Long.valueOf(binding.tag()),
        null,
        List.of(paid),
        List.of());
  }
}
