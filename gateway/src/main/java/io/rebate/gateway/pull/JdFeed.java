package io.rebate.gateway.pull;

import io.rebate.core.Json;
import io.rebate.core.format.NetworkError;
import io.rebate.core.format.Payload;
import io.rebate.gateway.pull.PullException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** JD's order rows. It gives no count, so pages are read forwards to find the last, then back. */
record JdFeed(int timeType) implements Feed {
  static final String URL = "https://api.jd.com/routerjson";

  private static final int ORDERED = 1;
  private static final int UPDATED = 3;
  private static final int PAGE_SIZE = 200;

  /** JD refuses a window of over 10,000 rows. One that fills them is not trusted either. */
  private static final int LAST_PAGE = 50;

  private static final int MOST_PAGES_OF_A_SECOND = 1000;

  static Feed byUpdate() {
    return new JdFeed(UPDATED);
  }

  @Override
  public String name() {
    return "orders";
  }

  @Override
  public Duration longestWindow() {
    return Duration.ofHours(1);
  }

  @Override
  public boolean read(Window window, Haul haul) {
    int last = 1;
    for (int reading = 0; reading < MOST_READINGS; reading++) {
      while (hasMore(haul.page(query(window, last)))) {
        if (++last > (window.canSplit() ? LAST_PAGE : MOST_PAGES_OF_A_SECOND)) {
          return false;
        }
      }
      int known = haul.rows();
      for (int number = last - 1; number >= 1; number--) {
        haul.page(query(window, number));
      }
      if (haul.rows() == known) {
        return true;
      }
    }
    return false;
  }

  /** A last page that is exactly full is followed by an empty one, which has no such field. */
  private static boolean hasMore(Payload page) {
    return Boolean.TRUE.equals(page.page().hasMore()) || page.rows().size() >= PAGE_SIZE;
  }

  private Map<String, String> query(Window window, int page) {
    var query = Json.MAPPER.createObjectNode();
    query
        .putObject("orderReq")
        .put("pageIndex", page)
        .put("pageSize", PAGE_SIZE)
        .put("type", timeType)
        .put("startTime", Window.text(window.from()))
        .put("endTime", Window.text(window.to()));
    return Map.of("360buy_param_json", query.toString());
  }

  @Override
  public Optional<Feed> byCreation() {
    return timeType == UPDATED ? Optional.of(new JdFeed(ORDERED)) : Optional.empty();
  }

  @Override
  public Map<String, String> commonParameters(String key) {
    return Map.of(
        "method", "jd.union.open.order.row.query",
        "app_key", key,
        "timestamp", Window.text(Instant.now()),
        "v", "1.0",
        "format", "json",
        "sign_method", "md5");
  }

  /** The outer code is "0" even for an error, so only the inner one counts. */
  @Override
  public boolean isPage(JsonNode answer) {
    return Stream.of("queryResult", "result")
        .map(answer::findPath)
        .map(result -> result.isString() ? Answers.tree(result.asString()) : result)
        .anyMatch(result -> result.path("code").asInt(0) == 200);
  }

  @Override
  public boolean isRow(JsonNode value) {
    return value.has("id") || value.has("validCode");
  }

  @Override
  public Kind kindOf(NetworkError error) {
    return switch (error.code()) {
      case "429" -> Kind.THROTTLED;
      case "12", "21", "401", "403" -> Kind.DENIED;
      case "2002452" -> Kind.TOO_FULL;
      case "2002453" -> Kind.TOO_LONG;
      default -> Kind.FAILED;
    };
  }
}
