package io.rebate.e2e.drill;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What one answer of a query node claims. Every view is a set of items, each with a version that
 * only rises. A balance or an order is one nameless item, and what is absent has version 0.
 *
 * @param view the path, without its query
 * @param sentNanos taken before the request was sent
 * @param floor the answer says nothing of items at or below this position: they are on later pages
 */
record Reading(
    String node,
    String view,
    long sentNanos,
    boolean marked,
    String tier,
    Map<String, Shown> items,
    long floor) {
  /** In an order that every withdrawal keeps to, so that a status can serve as a version. */
  static final ImmutableList<String> WITHDRAWAL_STATUSES =
      ImmutableList.of("requested", "approved", "paying", "paid", "rejected", "failed", "returned");

  private static final long WHOLE = Long.MIN_VALUE;
  private static final Shown NO_ACCOUNT = new Shown(0, "0 0 0 0");

  /** An item at one version. */
  record Shown(long version, String value) {}

  /** Of a 200 or a 404. */
  static Reading of(String node, String path, long sentNanos, Service.Answer answer) {
    String view = view(path);
    Map<String, Shown> items = new HashMap<>();
    long floor = WHOLE;
    if (answer.status() == 200) {
      JsonNode body = answer.json();
      if (body.has("items")) {
        for (JsonNode item : body.get("items")) {
          floor = addListed(view, item, items);
        }
        floor = body.hasNonNull("next") ? floor : WHOLE;
      } else {
        Shown shown = view.endsWith("/balance") ? balance(body) : order(body);
        items = shown.equals(NO_ACCOUNT) ? items : Map.of("", shown);
      }
    }
    return new Reading(node, view, sentNanos, answer.isMarkedStale(), answer.tier(), items, floor);
  }

  static String view(String path) {
    return path.split("\\?", 2)[0];
  }

  /** Returns the item's position. */
  private static long addListed(String view, JsonNode item, Map<String, Shown> items) {
    if (view.endsWith("/orders")) {
      items.put(text(item, "orderId"), order(item));
      return Instant.parse(text(item, "createdAt")).toEpochMilli();
    }
    items.put(
        text(item, "id"),
        view.endsWith("/ledger")
            ? new Shown(1, text(item, "amountFen", "availableAfterFen"))
            : new Shown(
                WITHDRAWAL_STATUSES.indexOf(text(item, "status")) + 1, text(item, "amountFen")));
    return Long.parseLong(text(item, "id"));
  }

  private static Shown balance(JsonNode body) {
    return new Shown(
        body.required("version").asLong(),
        text(body, "pendingFen", "availableFen", "frozenFen", "withdrawnFen"));
  }

  private static Shown order(JsonNode body) {
    return new Shown(
        body.required("version").asLong(),
        text(body, "userId", "status", "disputed", "paidFen", "rebateFen"));
  }

  private static String text(JsonNode body, String... fields) {
    return Stream.of(fields)
        .map(field -> body.required(field).asString("null"))
        .collect(joining(" "));
  }
}
