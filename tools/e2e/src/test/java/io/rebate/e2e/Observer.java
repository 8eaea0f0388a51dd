package io.rebate.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Story;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import io.rebate.e2e.model.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Compares what the services answer with what the model says. */
record Observer(Api gateway, Api query) {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Fills the caches with what is true now, "not found" too, so a lost invalidation shows. */
  void glance(Sale sale) {
    for (long user : sale.setup().users()) {
      balance(user);
      all(query, Api.path("users", user, "ledger"));
      all(query, Api.path("users", user, "orders"));
    }
    for (Story story : sale.stories()) {
      assertThat(query.send("GET", path(story), new byte[0]).statusCode()).isIn(200, 404);
    }
  }

  /** Waits until balances, orders, lists and ledgers are all as they must end. */
  void awaitModel(Sale sale) {
    Model model = new Model(sale.setup());
    Instant afterShortHolds = Instant.now().plus(Duration.ofHours(1));
    Map<Long, Balance> balances = model.balances(sale.stories(), afterShortHolds);
    Map<Long, Map<String, Verdict>> lists = new HashMap<>();
    for (Story story : sale.stories()) {
      Verdict verdict = model.verdict(story, afterShortHolds);
      lists
          .computeIfAbsent(verdict.userId(), user -> new HashMap<>())
          .put(story.orderId(), verdict);
      eventually(() ->
          assertThat(order(verdict.userId() == null ? gateway : query, story))
              .as("%s", story)
              .isEqualTo(verdict));
    }
    balances.forEach((user, balance) ->
        eventually(() -> {
          assertThat(balance(user)).as("user %d", user).isEqualTo(balance);
          assertThat(orders(user))
              .as("orders of %d", user)
              .isEqualTo(lists.getOrDefault(user, Map.of()));
          assertThat(ledgerSum(user)).as("ledger of %d", user).isEqualTo(balance.availableFen());
        }));
  }

  /** Retries while the check fails, or asks for an order that is not there yet. */
  static void eventually(Runnable check) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .atMost(PATIENCE)
        .ignoreException(IllegalStateException.class)
        .untilAsserted(check::run);
  }

  Balance balance(long user) {
    JsonNode balance = query.get(Api.path("users", user, "balance"));
    return new Balance(
        balance.required("pendingFen").asLong(), balance.required("availableFen").asLong());
  }

  /** The items of every page of a list. */
  static List<JsonNode> all(Api api, String path) {
    List<JsonNode> items = new ArrayList<>();
    JsonNode page = api.get(path);
    page.required("items").forEach(items::add);
    while (page.hasNonNull("next")) {
      page = api.get(path + "?cursor=" + page.get("next").asString());
      page.required("items").forEach(items::add);
    }
    return items;
  }

  private Map<String, Verdict> orders(long user) {
    return all(query, Api.path("users", user, "orders")).stream()
        .collect(
            Collectors.toMap(order -> order.required("orderId").asString(), Observer::verdict));
  }

  private long ledgerSum(long user) {
    return all(query, Api.path("users", user, "ledger")).stream()
        .mapToLong(entry ->
            entry.required("amountFen").asLong()
                * (entry.required("to").asString().equals("available") ? 1 : -1))
        .sum();
  }

  private static Verdict order(Api api, Story story) {
    return verdict(api.get(path(story)));
  }

  private static String path(Story story) {
    return Api.path("orders", story.source().network(), story.orderId());
  }

  private static Verdict verdict(JsonNode order) {
    return new Verdict(
        order.hasNonNull("userId") ? Long.valueOf(order.get("userId").asString()) : null,
        order.required("status").asString(),
        order.required("disputed").asBoolean(),
        order.required("paidFen").asLong(),
        order.required("rebateFen").asLong(),
        order.hasNonNull("releaseAt") ? Instant.parse(order.get("releaseAt").asString()) : null);
  }
}
