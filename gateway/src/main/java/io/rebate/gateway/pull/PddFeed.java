package io.rebate.gateway.pull;

import io.rebate.core.format.NetworkError;
import io.rebate.core.format.Payload;
import io.rebate.gateway.pull.PullException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Pinduoduo's incremental list: the first page gives the count, then from the last page back. */
final class PddFeed implements Feed {
  static final String URL = "https://gw-api.pinduoduo.com/api/router";

  private static final int PAGE_SIZE = 50;
  private static final int LAST_PAGE = 10_000;

  /** Far below the cap: a window that fails is read again from its start. */
  private static final int MOST_ROWS_IF_SPLITTABLE = 10_000;

  @Override
  public String name() {
    return "orders";
  }

  @Override
  public Duration longestWindow() {
    return Duration.ofHours(24);
  }

  @Override
  public boolean read(Window window, Haul haul) {
    long total = readPage(window, 1, haul);
    if (total <= haul.rows()) {
      return true;
    }
    if (total > MOST_ROWS_IF_SPLITTABLE && window.canSplit()) {
      return false;
    }
    for (int reading = 0; reading < MOST_READINGS; reading++) {
      long pages = (total + PAGE_SIZE - 1) / PAGE_SIZE;
      int known = haul.rows();
      boolean still = true;
      for (long number = Math.min(pages, LAST_PAGE); number >= 1; number--) {
        long count = readPage(window, number, haul);
        still &= count == total;
        total = count;
      }
      // Rows that the count promised are asked for again, but a count may also be wrong for good.
      boolean owed = haul.rows() < total && pages <= LAST_PAGE && reading < MOST_READINGS - 1;
      if ((still && haul.rows() == total) || (haul.rows() == known && !owed)) {
        haul.counted(total);
        return pages <= LAST_PAGE;
      }
    }
    return false;
  }

  /** Returns the number of rows in the whole window. */
  private static long readPage(Window window, long number, Haul haul) {
    Payload page =
        haul.page(
            Map.of(
                "start_update_time", Long.toString(window.from().getEpochSecond()),
                "end_update_time", Long.toString(window.to().getEpochSecond()),
                "page", Long.toString(number),
                "page_size", Integer.toString(PAGE_SIZE),
                "return_count", "true"));
    Long total = page.page().total();
    if (total == null && number == 1 && page.rows().size() >= PAGE_SIZE) {
      throw new PullException(Kind.FAILED, "the network sent a full page without total_count");
    }
    return total == null ? page.rows().size() : total;
  }

  @Override
  public Optional<Feed> byCreation() {
    return Optional.empty();
  }

  @Override
  public Map<String, String> commonParameters(String key) {
    return Map.of(
        "type",
        "pdd.ddk.order.list.increment.get",
        "client_id",
        key,
        "timestamp",
        Long.toString(Instant.now().getEpochSecond()),
        "data_type",
        "JSON");
  }

  @Override
  public boolean isPage(JsonNode answer) {
    return answer.path("order_list_get_response").isObject();
  }

  @Override
  public boolean isRow(JsonNode value) {
    return value.has("order_sn") || value.has("order_status");
  }

  @Override
  public Kind kindOf(NetworkError error) {
    return switch (error.code()) {
      case "52101", "70031", "70036" -> Kind.THROTTLED;
      case "20004", "20005", "20031" -> Kind.DENIED;
      // 50001 is any error of the caller's; only its words ("time span") tell this one apart.
      default -> error.message().contains("时间跨度") ? Kind.TOO_LONG : Kind.FAILED;
    };
  }
}
