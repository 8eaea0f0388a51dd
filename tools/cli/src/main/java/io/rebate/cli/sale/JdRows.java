package io.rebate.cli.sale;

import static io.rebate.cli.sale.Writing.time;
import static io.rebate.cli.sale.Writing.yuan;
import static java.util.Objects.requireNonNull;

import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import io.rebate.core.Json;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Writes orders and pages as JD Union does. */
final class JdRows {
  private static final ObjectNode ORDER =
      Writing.filler(
          """
          {"balanceExt": "", "cid2": 2001, "cid3": 30001, "commissionRate": 6.5, "cpActId": 0, "ext1": "",
           "finalRate": 90.0, "giftCouponKey": "", "giftCouponOcsAmount": 0.0, "orderEmt": 2, "parentId": 0,
           "payMonth": 0, "pid": "", "plus": 0, "proPriceAmount": 0.0, "rid": 0, "siteId": 4100200300,
           "skuNum": 1, "skuReturnNum": 0, "subSideRate": 90.0, "subsidyRate": 0.0, "traceType": 2,
           "unionAlias": "", "unionId": 1002003004, "unionRole": 1,
           "unionTag": "00000000000000000000000000000000",
           "goodsInfo": {"imageUrl": "https://img.example/n1/jfs/t1/100200/3/40050/600700/0a1b2c3d4e5f6071.jpg",
                         "owner": "p", "shopName": "示例家居旗舰店", "shopId": 1200300},
           "categoryInfo": {"cid1Name": "家居日用", "cid2Name": "生活用品", "cid3Name": "其他"}}
          """);

  private JdRows() {}

  static ObjectNode order(Story story, Report report) {
    long net = requireNonNull(report.commissionFen());
    Instant confirmedAt = report.confirmedAt();
    return ORDER
        .deepCopy()
        .put("id", story.orderId())
        .put("orderId", Long.parseLong(story.buyerNumber()))
        .put("validCode", status(report.stage()))
        .put("skuFrozenNum", report.flagged() ? 1 : 0)
        .put("estimateCosPrice", yuan(report.paidFen()))
        .put("estimateFee", yuan(confirmedAt == null ? net : net + 7))
        .put("actualCosPrice", yuan(confirmedAt == null ? 0 : report.paidFen()))
        .put("actualFee", yuan(confirmedAt == null ? 0 : net))
        .put("orderTime", time(story.createdAt()))
        .put("modifyTime", time(report.at()))
        .put("finishTime", confirmedAt == null ? "" : time(confirmedAt))
        .put("skuId", Long.parseLong(story.product().id()))
        .put("skuName", story.product().title())
        .put("price", yuan(story.product().priceFen()))
        .put("popId", Long.parseLong(story.product().shopId()))
        .put("cid1", Long.parseLong(story.product().categoryId()))
        .put("positionId", Long.parseLong(story.channel()))
        .put("subUnionId", story.member() == null ? "" : story.member().toString());
  }

  static ObjectNode page(List<ObjectNode> rows) {
    ObjectNode result = Json.MAPPER.createObjectNode().put("code", 200).put("hasMore", false);
    result.putArray("data").addAll(rows);
    ObjectNode page = Json.MAPPER.createObjectNode();
    page.putObject("jd_union_open_order_row_query_responce")
        .put("code", "0")
        .put("queryResult", result.toString());
    return page;
  }

  private static int status(Stage stage) {
    return switch (stage) {
      case UNPAID -> 15;
      case PAID -> 16;
      case RECEIVED -> throw new IllegalArgumentException("JD confirms an order on receipt");
      case CONFIRMED -> 17;
      case INVALID -> 3;
    };
  }
}
