package io.rebate.e2e;

import static io.rebate.e2e.Observer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Player;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Source;
import io.rebate.cli.sale.Story;
import io.rebate.e2e.model.Model;
import io.rebate.e2e.model.Till;
import io.rebate.e2e.model.Till.Slip;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Claims, withdraws and cancels orders at random after a sale, and holds each answer to the model.
 */
final class Cashier {
  private static final Till.Risk RISK = new Till.Risk(10, 3000, 6);
  private static final List<String> STEPS =
      List.of("approve", "approve", "pay", "pay", "paid", "paid", "reject", "failed", "returned");

  private final int seed;
  private final Sale sale;
  private final Observer observer;
  private final Client gateway;
  private final Random random;
  private final Till till;
  private final List<Long> users;
  private final Map<Slip, String> ids = new LinkedHashMap<>();
  private final Set<String> answers = new HashSet<>();

  Cashier(int seed, Sale sale, Observer observer, Client gateway) {
    this.seed = seed;
    this.sale = sale;
    this.observer = observer;
    this.gateway = gateway;
    this.random = new Random(seed);
    this.till = new Till(new Model(sale.setup()), RISK, Instant.now().plus(Duration.ofHours(1)));
    this.users = sale.setup().users();
    sale.stories().forEach(till::hear);
  }

  /** Returns the kinds of answer that came up. */
  Set<String> run() {
    var rulebook = (ObjectNode) observer.gateway().get("/v1/rulebook");
    observer.gateway().put("/v1/rulebook", rulebook.putPOJO("risk", RISK));
    users.forEach(this::awaitPurse);
    act(250);
    cancelOrdersOf(users.subList(0, users.size() / 2));
    act(150);
    for (long user : users) {
      awaitPurse(user);
      Map<String, String> expected = new HashMap<>();
      ids.keySet().stream()
          .filter(slip -> slip.user() == user)
          .forEach(slip -> expected.put(ids.get(slip), till.status(slip)));
      eventually(() -> assertThat(listed(user)).as("seed %d", seed).isEqualTo(expected));
    }
    return answers;
  }

  private void act(int times) {
    for (int i = 0; i < times; i++) {
      long user = any(users);
      int choice = random.nextInt(20);
      if (choice == 0) {
        boolean blocked = random.nextInt(3) == 0;
        till.block(user, blocked);
        observer.gateway().put(Api.path("users", user), Map.of("blocked", blocked));
      } else if (choice < 5) {
        claim(user);
      } else if (choice < 10 || ids.isEmpty()) {
        request(user);
      } else {
        Slip slip = any(List.copyOf(ids.keySet()));
        String step = any(STEPS);
        Object body = step.equals("paid") ? Map.of("reference", slip.key()) : Map.of();
        expect(
            till.step(slip, step),
            gateway.post(Api.path("withdrawals", ids.get(slip), step), body));
      }
    }
  }

  private void claim(long user) {
    boolean lost = random.nextBoolean();
    // JD's buyers see another number than the story's.
    List<Story> choice =
        sale.stories().stream()
            .filter(s -> s.source() != Source.JD && (!lost || till.verdict(s).userId() == null))
            .toList();
    Story story = any(choice.isEmpty() ? sale.stories() : choice);
    String number = choice.isEmpty() || random.nextInt(5) == 0 ? "unknown" : story.orderId();
    var body = Map.of("network", story.source().network(), "orderNumber", number);
    expect(till.claim(user, number), gateway.post(Api.path("users", user, "claims"), body));
    awaitPurse(user);
  }

  private void request(long user) {
    long available = Math.max(1, till.purse(user).availableFen());
    long fen = any(List.of(9L, 10L, available, available + 1, 1 + random.nextLong(available)));
    var slip = new Slip(user, "key-" + random.nextInt(12));
    HttpResponse<String> answer = gateway.withdraw(user, slip.key(), fen);
    expect(till.request(slip, fen), answer);
    if (answer.statusCode() == 201) {
      ids.put(slip, Client.json(answer).get("id").asString());
    }
  }

  /** Those who have withdrawn anything end in debt. */
  private void cancelOrdersOf(List<Long> some) {
    List<Story> cancelled =
        sale.stories().stream()
            .filter(story -> some.stream().anyMatch(u -> u.equals(till.verdict(story).userId())))
            .map(Cashier::cancelled)
            .toList();
    cancelled.forEach(till::hear);
    new Sale(sale.setup(), cancelled).steps(seed).forEach(new Player(observer.gateway())::play);
    some.forEach(this::awaitPurse);
  }

  private static Story cancelled(Story s) {
    Story.Report last = Collections.max(s.reports(), Comparator.comparing(Story.Report::at));
    List<Story.Report> reports = new ArrayList<>(s.reports());
    reports.add(
        new Story.Report(
            last.at().plusSeconds(1), Story.Stage.INVALID, false, last.paidFen(), 0L, null));
    return s.withEvents(reports, s.refunds());
  }

  private void expect(String expected, HttpResponse<String> answer) {
    String code = answer.statusCode() < 300 ? Till.OK : Client.json(answer).get("code").asString();
    assertThat(code).as("seed %d: %s: %s", seed, answer.uri(), answer.body()).isEqualTo(expected);
    answers.add(code);
  }

  private void awaitPurse(long user) {
    eventually(() -> {
      JsonNode balance = observer.query().get(Api.path("users", user, "balance"));
      var purse =
          new Till.Purse(
              balance.get("pendingFen").asLong(),
              balance.get("availableFen").asLong(),
              balance.get("frozenFen").asLong(),
              balance.get("withdrawnFen").asLong());
      assertThat(purse).as("seed %d: user %d", seed, user).isEqualTo(till.purse(user));
    });
  }

  private Map<String, String> listed(long user) {
    return Observer.all(observer.query(), Api.path("users", user, "withdrawals")).stream()
        .collect(Collectors.toMap(w -> w.get("id").asString(), w -> w.get("status").asString()));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
