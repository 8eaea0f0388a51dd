package io.rebate.e2e.drill;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.rebate.cli.sale.Api;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Users who ask twice at once for most of their money, and the finance desk that pays them. */
final class Payouts {
  private static final ImmutableList<ImmutableList<String>> COURSES =
      ImmutableList.of(
          ImmutableList.of(),
          ImmutableList.of("reject"),
          ImmutableList.of("approve"),
          ImmutableList.of("approve", "pay", "failed"),
          ImmutableList.of("approve", "pay", "paid"),
          ImmutableList.of("approve", "pay", "paid", "returned"));
  private static final ImmutableSet<String> NO_MONEY =
      ImmutableSet.of("insufficient_funds", "in_debt");

  private final Rig rig;
  private final Script script;
  private final Random random;
  private final Map<String, PayoutJudge.Slip> slips = new ConcurrentHashMap<>();
  private final Supplier<List<PayoutJudge.Made>> made = Suppliers.memoize(this::list);
  private int requests;

  Payouts(Rig rig, Script script) {
    this.rig = rig;
    this.script = script;
    this.random = new Random(script.seed());
  }

  void withdraw() {
    List<Long> users = random.nextBoolean() ? script.watchedUsers() : script.users();
    long user = users.get(random.nextInt(users.size()));
    Service node = rig.queryNodes.get(random.nextInt(rig.queryNodes.size()));
    Service.Answer shown =
        node.ask(Api.path("users", user, "balance"))
            .copy()
            .completeOnTimeout(null, 300, TimeUnit.MILLISECONDS)
            .join();
    long available =
        shown != null && shown.status() == 200 ? shown.json().path("availableFen").asLong() : 100;
    long fen = Math.max(1, available - random.nextLong(Math.max(1, available / 2)));
    Stream.of(begin(user, fen), begin(user, fen)).forEach(CompletableFuture::join);
  }

  /** Every withdrawal that the gateway lists, once the sale is over. */
  List<PayoutJudge.Made> made() {
    return made.get();
  }

  Check judge() {
    Map<Long, List<JsonNode>> ledgers = new HashMap<>();
    for (PayoutJudge.Made withdrawal : made()) {
      ledgers.computeIfAbsent(
          withdrawal.user(),
          user -> Lists.reverse(rig.queryNodes.get(0).all(Api.path("users", user, "ledger"))));
    }
    return PayoutJudge.judge(slips, made(), ledgers);
  }

  private CompletableFuture<Void> begin(long user, long fen) {
    String key = "drill-" + requests++;
    List<String> course = COURSES.get(random.nextInt(COURSES.size()));
    return CompletableFuture.runAsync(
        () -> slips.put(key, new PayoutJudge.Slip(user, fen, run(user, key, fen, course))),
        rig.threads);
  }

  /** Returns the statuses that it may have now. A refused repeat leaves the first try in doubt. */
  private Set<String> run(long user, String key, long fen, List<String> course) {
    var payee = Map.of("method", "alipay", "account", "account-" + user, "name", "演练");
    Service.Answer answer =
        rig.gateway.post(
            Api.path("users", user, "withdrawals"), key, Map.of("amountFen", fen, "payee", payee));
    if (answer.status() == 422 && NO_MONEY.contains(answer.code())) {
      return answer.attempts() > 1
          ? Set.of(PayoutJudge.NONE, "requested")
          : Set.of(PayoutJudge.NONE);
    }
    String id = answer.require(201).json().required("id").asString();
    String status = "requested";
    for (String step : course) {
      answer =
          rig.gateway.post(
              Api.path("withdrawals", id, step),
              step.equals("paid") ? Map.of("reference", key) : Map.of());
      if (step.equals("pay") && answer.status() == 409) {
        boolean repeated = answer.attempts() > 1;
        if (answer.code().equals("in_debt")) {
          return repeated ? Set.of(status, "paying") : Set.of(status);
        }
        checkState(repeated, "the first pay of %s was refused: %s", id, answer.body());
        status = "paying";
      } else {
        status = answer.require(200).json().required("status").asString();
      }
    }
    return Set.of(status);
  }

  private List<PayoutJudge.Made> list() {
    return rig.gateway.all("/v1/withdrawals").stream()
        .map(item ->
            new PayoutJudge.Made(
                item.required("idempotencyKey").asString(),
                item.required("userId").asLong(),
                item.required("amountFen").asLong(),
                item.required("status").asString()))
        .toList();
  }
}
