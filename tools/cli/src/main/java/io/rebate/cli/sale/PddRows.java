package io.rebate.cli.sale;

import static io.rebate.cli.sale.Writing.fee;
import static java.util.Objects.requireNonNull;

import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import io.rebate.core.Json;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Writes orders and pages as Pinduoduo does. */
final class PddRows {
  private static final ObjectNode ORDER =
      Writing.filler(
          """
          {"activity_tags": [4, 7], "auth_duo_id": 0, "bandan_risk_consult": -1, "batch_no": "", "cpa_new": 0,
           "fail_reason": null, "goods_quantity": 1, "goods_sign": "E9j2a7Bc4dEf1GhIwvfZ3kLm5nOp_JQr6sTu8v",
           "goods_thumbnail_url": "https://img.example/goods/images/2026-10-01/0a1b2c3d4e5f60718293a4b5c6d7e8f9.jpeg",
           "group_id": 861100200300400500, "is_direct": 1, "mall_name": "示例百货专营店",
           "order_id": "c2ltdWxhdGVkLW9yZGVyIQ==", "order_receive_time": null, "order_settle_time": null,
           "platform_discount": 0, "promotion_rate": 65, "scene_at_market_fee": 0, "share_amount": 0,
           "subsidy_amount": 0, "subsidy_duo_amount_level": 0, "type": 0, "zs_duo_id": 0}
          """);

  private PddRows() {}

  static ObjectNode order(Story story, Report report) {
    long net = requireNonNull(report.commissionFen());
    Instant confirmedAt = report.confirmedAt();
    ObjectNode row =
        ORDER
            .deepCopy()
            .put("order_sn", story.orderId())
            .put("order_status", status(report.stage()))
            .put("return_status", report.flagged() ? 1 : 0)
            .put("order_amount", report.paidFen())
            // A price-comparison order shows a commission and earns none.
            .put("price_compare_status", net == 0 ? 1 : 0)
            .put("promotion_amount", net == 0 ? 88 : net + fee(net))
            .put("duo_id_service_fee", fee(net))
            .put("order_create_time", story.createdAt().getEpochSecond())
            .put("order_modify_at", report.at().getEpochSecond())
            .put("order_verify_time", confirmedAt == null ? null : confirmedAt.getEpochSecond())
            .put("goods_id", Long.parseLong(story.product().id()))
            .put("goods_name", story.product().title())
            .put("goods_price", story.product().priceFen())
            .put("mall_id", Long.parseLong(story.product().shopId()))
            .put("p_id", story.channel())
            .put(
                "custom_parameters",
                story.member() == null ? "" : "{\"uid\":\"" + story.member() + "\"}");
    row.putArray("cat_ids")
        .add(Long.parseLong(story.product().categoryId()))
        .add(2_001)
        .add(30_001);
    return row;
  }

  static ObjectNode page(List<ObjectNode> rows) {
    ObjectNode page = Json.MAPPER.createObjectNode();
    page.putObject("order_list_get_response")
        .put("total_count", rows.size())
        .putArray("order_list")
        .addAll(rows);
    return page;
  }

  private static int status(Stage stage) {
    return switch (stage) {
      case UNPAID -> -1;
      case PAID -> 1;
      case RECEIVED -> 2;
      case CONFIRMED -> 3;
      case INVALID -> 4;
    };
  }
}
