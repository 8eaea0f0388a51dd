package io.rebate.e2e.drill;

import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Story;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntSupplier;

/** Buyers who claim purchases that have no owner, often before all of their lines have come. */
final class Claimants {
  private final Rig rig;
  private final Script script;
  private final Expected expected;
  private final IntSupplier wave;
  private final Random random;
  private final Set<String> tried = new HashSet<>();
  private final Deque<Claim> tooEarly = new ArrayDeque<>();
  private int won;

  private record Claim(Story line, long user) {}

  Claimants(Rig rig, Script script, Expected expected, IntSupplier wave) {
    this.rig = rig;
    this.script = script;
    this.expected = expected;
    this.wave = wave;
    this.random = new Random(script.seed());
  }

  void claimNext() {
    if (!tooEarly.isEmpty() && random.nextInt(3) == 0) {
      attempt(tooEarly.remove());
      return;
    }
    List<Story> stories = script.waves().get(wave.getAsInt());
    stories.subList(random.nextInt(stories.size()), stories.size()).stream()
        .filter(story -> script.owner(story) == null && !tried.contains(story.buyerNumber()))
        .findFirst()
        .ifPresent(line ->
            attempt(new Claim(line, script.users().get(random.nextInt(script.users().size())))));
  }

  /** Once all input is booked, no claim can be too early. */
  void finish() {
    for (int left = tooEarly.size(); left > 0; left--) {
      attempt(tooEarly.remove());
    }
    tooEarly.forEach(
        claim -> rig.surprise("purchase " + claim.line().buyerNumber() + " cannot be claimed"));
  }

  String summary() {
    return won + " purchases were claimed";
  }

  private void attempt(Claim claim) {
    tried.add(claim.line().buyerNumber());
    Service.Answer answer = send(claim.line(), claim.user());
    if (answer.status() == 404) {
      tooEarly.add(claim);
      return;
    }
    answer.require(200);
    expected.claim(claim.line(), claim.user());
    won++;
    if (random.nextInt(4) == 0) {
      send(claim.line(), claim.user() + 1).require(409);
    }
  }

  private Service.Answer send(Story line, long user) {
    return rig.gateway.post(
        Api.path("users", user, "claims"),
        Map.of("network", line.source().network(), "orderNumber", line.buyerNumber()));
  }
}
