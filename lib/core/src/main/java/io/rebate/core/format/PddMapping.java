package io.rebate.core.format;

import com.google.common.collect.Comparators;
import io.rebate.core.Json;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Flag;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Rows of Pinduoduo's order lists and of its order detail. */
final class PddMapping extends Mapping {
  private static final int MAX_CUSTOM_LENGTH = 4096;
  private static final List<String> LATER_TIMES =
      List.of(
          "order_pay_time",
          "order_group_success_time",
          "order_receive_time",
          "order_verify_time",
          "order_settle_time");

  PddMapping() {
    super(
        "order_list_get_response order_detail_response order_list data result",
        """
        order_sn order_status return_status price_compare_status
        order_amount promotion_amount duo_id_service_fee
        order_create_time order_modify_at order_pay_time order_group_success_time
        order_receive_time order_verify_time order_settle_time
        goods_id goods_name mall_id cat_ids custom_parameters p_id pid
        """);
  }

  @Override
  Facts facts(String network, Fields row) {
    String orderId = row.id("order_sn");
    OrderStatus status = status(row);
    Instant createdAt = row.epochSeconds("order_create_time");
    Instant modifiedAt = modifiedAt(row, createdAt);
    String slot = row.has("p_id") ? "p_id" : "pid";
    Snapshot snapshot =
        new Snapshot(
            status,
            row.wholeOrZero("return_status") == 1 ? Flag.RAISED : Flag.NONE,
            status.earns() || row.has("order_amount") ? row.fen("order_amount") : 0,
            commissionFen(row),
            createdAt,
            modifiedAt,
            status == OrderStatus.CONFIRMED
                ? row.epochSecondsOr("order_verify_time", modifiedAt)
                : null,
            orderId,
            new Item(
                row.name("goods_id"),
                row.title("goods_name"),
                row.name("mall_id"),
                row.firstName("cat_ids")),
            row.name(slot));
    List<String> tags = Fields.tags(customTag(row), row.tag("pid:", slot));
    return Facts.of(new OrderKey(network, orderId), snapshot, new Attribution(null, tags));
  }

  private static OrderStatus status(Fields row) {
    return switch (row.code("order_status")) {
      case -1 -> OrderStatus.UNPAID;
      case 0, 1 -> OrderStatus.PAID;
      case 2 -> OrderStatus.RECEIVED;
      case 3, 5 -> OrderStatus.CONFIRMED;
      case 4, 8, 10 -> OrderStatus.INVALID;
      default -> throw row.refusal("order_status", "is not a known status");
    };
  }

  private static @Nullable Long commissionFen(Fields row) {
    if (row.wholeOrZero("price_compare_status") == 1) {
      return 0L;
    }
    if (!row.has("promotion_amount")) {
      return null;
    }
    long fee = row.has("duo_id_service_fee") ? row.fen("duo_id_service_fee") : 0;
    return Math.max(0, row.fen("promotion_amount") - fee);
  }

  private static Instant modifiedAt(Fields row, Instant createdAt) {
    if (row.wholeOrZero("order_modify_at") != 0) {
      return row.epochSeconds("order_modify_at");
    }
    return LATER_TIMES.stream()
        .map(field -> row.epochSecondsOr(field, createdAt))
        .reduce(createdAt, Comparators::max);
  }

  private static @Nullable String customTag(Fields row) {
    String text = row.text("custom_parameters");
    return text == null ? null : Fields.tag("custom:", "custom_parameters", uidOrWhole(text));
  }

  /** The parameters are documented as JSON with a {@code uid}, but links carry any text. */
  private static String uidOrWhole(String text) {
    if (!text.stripLeading().startsWith("{") || text.length() > MAX_CUSTOM_LENGTH) {
      return text;
    }
    try {
      JsonNode uid = Json.MAPPER.readTree(text).path("uid");
      return uid.isString() || uid.isIntegralNumber() ? uid.asString() : text;
    } catch (JacksonException _) {
      return text;
    }
  }
}
