package io.rebate.e2e.drill;

import io.rebate.cli.sale.Api;
import java.util.Map;

/** What a fault can reach. */
record Scene(Rig rig, Crowd crowd, Readers readers, Canaries canaries, Expected expected) {
  /** The quickest way to change a balance. Once for each user. */
  void giveOneFen(long user) {
    rig.gateway
        .post(
            Api.path("users", user, "adjustments"),
            "gift",
            Map.of("amountFen", 1, "reason", "drill"))
        .require(201);
    expected.give(user, 1);
  }
}
