package io.rebate.cli.sale;

import static io.rebate.cli.sale.Writing.fee;
import static io.rebate.cli.sale.Writing.time;
import static java.util.Objects.requireNonNull;

import io.rebate.cli.sale.Story.Refund;
import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import io.rebate.core.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Writes orders, refunds and pages as Taobao Union does. */
final class TaobaoRows {
  private static final ObjectNode ORDER =
      Writing.filler(
          """
          {"adzone_name": "返利应用首页推荐位", "alimama_rate": "10.00", "deposit_price": "0.00",
           "flow_source": "--", "income_rate": "6.50", "is_lx": "0", "item_num": 1,
           "item_img": "//img.example/bao/uploaded/i2/2200110033/O1CN01aB3cD4eF5gH6iJ7kL_!!2200110033.jpg",
           "item_link": "//shop.example/item/edetail?id=Qm7rT2vX9zB4nK6pL8sW1yC3-dF5hJ0aE2gU4iO6",
           "marketing_type": "", "order_type": "天猫", "pub_id": 120034005, "pub_share_rate": "100.00",
           "seller_nick": "示例品牌官方旗舰店", "site_id": 3100200300, "site_name": "返利应用",
           "subsidy_fee": "0.00", "subsidy_rate": "0.00", "subsidy_type": "--", "terminal_type": "无线",
           "tb_deposit_time": "--", "tk_deposit_time": "--", "tk_order_role": 2, "tk_total_rate": "6.50",
           "tk_commission_fee_for_media_platform": "0.00", "tk_commission_rate_for_media_platform": "0.00",
           "tk_commission_pre_fee_for_media_platform": "0.00", "total_commission_fee": "0.00",
           "total_commission_rate": "6.50", "pub_share_pre_fee_for_sdy": "0", "pub_share_fee_for_sdy": "0"}
          """);

  private TaobaoRows() {}

  static ObjectNode order(Story story, Report report) {
    long net = requireNonNull(report.commissionFen());
    String createdAt = time(story.createdAt());
    ObjectNode row =
        ORDER
            .deepCopy()
            .put("trade_id", story.orderId())
            .put("trade_parent_id", story.buyerNumber())
            .put("tk_status", status(report.stage()))
            .put("refund_tag", report.flagged() ? 1 : 0)
            .put("alipay_total_price", yuan(report.paidFen()))
            .put("alimama_share_fee", yuan(fee(net)))
            .put("pub_share_pre_fee", yuan(net + fee(net)))
            .put("pub_share_fee", "0.00")
            .put("click_time", createdAt)
            .put("tk_create_time", createdAt)
            .put("modified_time", time(report.at()))
            .put("item_id", story.product().id())
            .put("item_title", story.product().title())
            .put("item_price", yuan(story.product().priceFen()))
            .put("seller_shop_title", story.product().shopId())
            .put("item_category_name", story.product().categoryId())
            .put("adzone_id", Long.parseLong(story.channel()));
    if (report.stage() != Stage.UNPAID) {
      row.put("tb_paid_time", createdAt).put("tk_paid_time", createdAt);
    }
    if (report.confirmedAt() != null) {
      // The estimate is left to differ, so that reading the wrong field shows.
      row.put("tk_earning_time", time(report.confirmedAt()))
          .put("pay_price", yuan(report.paidFen()))
          .put("pub_share_fee", yuan(net + fee(net)))
          .put("pub_share_pre_fee", yuan(net + fee(net) + 7));
    }
    return story.member() == null ? row : row.put("special_id", story.member());
  }

  static ObjectNode refund(Story story, Refund refund) {
    long subsidy = refund.commissionFen() / 5;
    int status =
        switch (refund.outcome()) {
          case OPEN -> 4;
          case FAILED -> 3;
          case SUCCEEDED -> 2;
        };
    return Json.MAPPER
        .createObjectNode()
        .put("tb_trade_id", story.orderId())
        .put("tb_trade_parent_id", story.buyerNumber())
        .put("tb_auction_title", story.product().title())
        .put("refund_suit_id", refund.id())
        .put("refund_status", status)
        .put("tk_commission_fee_refund", yuan(refund.commissionFen() - subsidy))
        .put("tk_subsidy_fee_refund", yuan(subsidy))
        .put("show_return_fee", yuan(refund.commissionFen() + fee(refund.commissionFen())))
        .put("tk_refund_time", time(refund.at()))
        .put("modified_time", time(refund.at()));
  }

  static ObjectNode page(List<ObjectNode> rows) {
    boolean refunds = rows.getFirst().has("refund_suit_id");
    ObjectNode page = Json.MAPPER.createObjectNode();
    page.putObject(refunds ? "tbk_order_refund_get_response" : "tbk_order_details_get_response")
        .putObject("data")
        .put("has_next", false)
        .put("page_no", 1)
        .putObject(refunds ? "result" : "results")
        .putArray(refunds ? "publisher_refund_order_d_t_o" : "publisher_order_dto")
        .addAll(rows);
    return page;
  }

  private static int status(Stage stage) {
    return switch (stage) {
      case UNPAID -> 11;
      case PAID -> 12;
      case RECEIVED -> 14;
      case CONFIRMED -> 3;
      case INVALID -> 13;
    };
  }

  private static String yuan(long fen) {
    return Writing.yuan(fen).toPlainString();
  }
}
