package io.rebate.gateway.pull;

import io.rebate.gateway.pull.Book.Entry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Numbered pages with no count, as JSON within JSON. {@code hasMore} only says "full". */
final class JdStandIn extends StandIn {
  private static final ObjectMapper JSON = new ObjectMapper();

  JdStandIn() {
    super("jd");
  }

  @Override
  String answer(Map<String, String> form) throws IOException {
    JsonNode query = JSON.readTree(form.get("360buy_param_json")).get("orderReq");
    long from = seconds(query.get("startTime").asString());
    long to = seconds(query.get("endTime").asString());
    int number = query.get("pageIndex").asInt();
    int size = query.get("pageSize").asInt();
    int type = query.get("type").asInt();
    if (!has(form, Map.of("app_key", KEY, "method", "jd.union.open.order.row.query", "v", "1.0"))
        || Math.abs(seconds(form.get("timestamp")) - Book.now()) > 360
        || number < 1
        || size > 200
        || (type != 1 && type != 3)
        || to < from) {
      return broke("parameters", result("'code':400,'message':'参数错误'"));
    }
    if (to - from > 3600) {
      return broke("too long", result("'code':2002453,'message':'时间范围超过1小时'"));
    }
    List<Entry> all = window(orders, from, to, type == 3);
    if (all.size() > 10_000) {
      return broke("too full", result("'code':2002452,'message':'订单量超过10000'"));
    }
    List<Entry> page = cut(all, (number - 1) * size, size);
    String data =
        ",'hasMore':" + (page.size() == size) + ",'data':" + rows(orders, page, this::order);
    return result("'code':200,'message':'success'" + (page.isEmpty() ? "" : data));
  }

  private String order(Entry order) {
    return "{'id':'"
        + orderId(order)
        + "','validCode':"
        + List.of(16, 17, 3).get(order.stage())
        + ",'estimateCosPrice':99.00,'estimateFee':"
        + yuan(order.fen())
        + ",'actualFee':"
        + yuan(order.fen())
        + ",'orderTime':'"
        + text(order.created())
        + "','modifyTime':'"
        + text(order.updated())
        + "'}";
  }

  static String result(String fields) {
    return "{'jd_union_open_order_row_query_responce':{'code':'0','queryResult':'{"
        + fields.replace("'", "\\'")
        + "}'}}";
  }

  @Override
  String throttled() {
    return result("'code':429,'message':'请求过于频繁'");
  }

  @Override
  String badSignature(String words) {
    return "{'error_response':{'code':'12','zh_desc':'"
        + words
        + "','en_desc':'Invalid signature'}}";
  }

  @Override
  String orderId(Entry order) {
    return Long.toString(520_000_000_000_000_000L + order.number());
  }
}
