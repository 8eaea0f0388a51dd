package io.rebate.gateway.pull;

import com.google.common.collect.Maps;
import io.rebate.core.Json;
import io.rebate.core.format.NetworkError;
import io.rebate.core.format.Payload;
import io.rebate.gateway.pull.PullException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Taobao's orders or refunds. Its cursor names a row, so rows that leave shift no other. */
record TaobaoFeed(Subject subject, boolean byUpdate) implements Feed {
  static final String URL = "https://gw.api.taobao.com/router/rest";

  private static final int PAGE_SIZE = 100;
  private static final int LAST_PAGE = 100;
  private static final int MOST_PAGES_OF_A_SECOND = 2000;

  /** The two methods number their times differently. */
  enum Subject {
    ORDERS("orders", "tbk.order.details.get", 4, 1),
    REFUNDS("refunds", "tbk.order.refund.get", 5, 4);

    private final String label;
    private final String method;
    private final int updated;
    private final int created;

    Subject(String label, String method, int updated, int created) {
      this.label = label;
      this.method = method;
      this.updated = updated;
      this.created = created;
    }
  }

  static List<Feed> all() {
    return List.of(new TaobaoFeed(Subject.ORDERS, true), new TaobaoFeed(Subject.REFUNDS, true));
  }

  @Override
  public String name() {
    return subject.label;
  }

  @Override
  public Duration longestWindow() {
    return Duration.ofHours(3);
  }

  @Override
  public boolean read(Window window, Haul haul) {
    String cursor = null;
    for (int number = 1; number <= LAST_PAGE; number++) {
      Payload page = haul.page(query(window, number, cursor));
      boolean full = page.rows().size() >= PAGE_SIZE;
      // On the last page that is allowed, "no next page" need not mean no more rows.
      if (!Objects.requireNonNullElse(page.page().hasMore(), full)
          && !(full && number == LAST_PAGE)) {
        return true;
      }
      cursor = page.page().cursor();
      if (cursor == null || cursor.isEmpty()) {
        return false;
      }
    }
    return !window.canSplit() && readPastLastPage(window, haul, cursor);
  }

  /** The cap is on the page's number, so the cursor may lead further. Only new rows prove it. */
  private boolean readPastLastPage(Window window, Haul haul, @Nullable String cursor) {
    for (int pages = LAST_PAGE; pages < MOST_PAGES_OF_A_SECOND; pages++) {
      int known = haul.rows();
      Payload page;
      try {
        page = haul.page(query(window, LAST_PAGE, cursor));
      } catch (PullException fault) {
        if (!fault.refusesQuery()) {
          throw fault;
        }
        return false;
      }
      if (page.rows().size() < PAGE_SIZE && !Boolean.TRUE.equals(page.page().hasMore())) {
        return haul.rows() > LAST_PAGE * PAGE_SIZE;
      }
      if (haul.rows() == known) {
        return false;
      }
      cursor = page.page().cursor();
    }
    return false;
  }

  private Map<String, String> query(Window window, int page, @Nullable String cursor) {
    Map<String, Object> query = new HashMap<>();
    query.put("query_type", byUpdate ? subject.updated : subject.created);
    query.put("start_time", Window.text(window.from()));
    query.put("end_time", Window.text(window.to()));
    query.put("order_scene", 1);
    query.put("page_no", page);
    query.put("page_size", PAGE_SIZE);
    query.put("jump_type", 1);
    if (cursor != null) {
      query.put("position_index", cursor);
    }
    if (subject == Subject.ORDERS) {
      return Maps.transformValues(query, String::valueOf);
    }
    query.put("member_type", 4);
    return Map.of("publisher_refund_order_query_option", Json.MAPPER.valueToTree(query).toString());
  }

  @Override
  public Optional<Feed> byCreation() {
    return byUpdate ? Optional.of(new TaobaoFeed(subject, false)) : Optional.empty();
  }

  @Override
  public Map<String, String> commonParameters(String key) {
    return Map.of(
        "method",
        "taobao." + subject.method,
        "app_key",
        key,
        "timestamp",
        Window.text(Instant.now()),
        "v",
        "2.0",
        "format",
        "json",
        "sign_method",
        "md5");
  }

  @Override
  public boolean isPage(JsonNode answer) {
    JsonNode response = answer.path(subject.method.replace('.', '_') + "_response");
    return response.path("data").isObject()
        || response.has("result_code")
        || answer.findValue("has_next") != null;
  }

  @Override
  public boolean isRow(JsonNode value) {
    return value.has("trade_id") || value.has("tb_trade_id") || value.has("tk_status");
  }

  /** The order API's own codes come as the sub-code, or as a refund answer's result code. */
  @Override
  public Kind kindOf(NetworkError error) {
    Kind kind = kindOf(error.subCode());
    return kind == Kind.FAILED ? kindOf(error.code()) : kind;
  }

  private static Kind kindOf(String code) {
    return switch (code) {
      case "7", "3000", "3001", "9100" -> Kind.THROTTLED;
      case "11", "24", "25", "26", "27", "28", "29" -> Kind.DENIED;
      case "2007" -> Kind.TOO_LONG;
      case "2004" -> Kind.TOO_OLD;
      default -> Kind.FAILED;
    };
  }
}
