package io.rebate.gateway.pull;

import io.rebate.gateway.pull.Book.Entry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.ObjectMapper;

/** Orders and refunds, newest first, behind a cursor that names the last row sent. */
final class TaobaoStandIn extends StandIn {
  final Book refunds = new Book();
  volatile boolean inSale;

  /** Whether the cursor stops at 100 pages too, and not only the page's number. */
  volatile boolean capsTheCursor;

  TaobaoStandIn() {
    super("taobao");
  }

  @Override
  String answer(Map<String, String> form) throws IOException {
    if (!has(form, Map.of("app_key", KEY, "v", "2.0", "format", "json", "sign_method", "md5"))
        || Math.abs(seconds(form.get("timestamp")) - Book.now()) > 600) {
      return broke("parameters", "{'error_response':{'code':41,'msg':'Invalid arguments'}}");
    }
    boolean refund = form.get("method").equals("taobao.tbk.order.refund.get");
    if (!refund && !form.get("method").equals("taobao.tbk.order.details.get")) {
      return broke("parameters", "{'error_response':{'code':22,'msg':'Invalid method'}}");
    }
    String option = form.get("publisher_refund_order_query_option");
    return page(
        refund,
        refund
            ? new ObjectMapper().readValue(option, new TypeReference<Map<String, String>>() {})
            : form);
  }

  private String page(boolean refund, Map<String, String> query) {
    long from = seconds(query.get("start_time"));
    long to = seconds(query.get("end_time"));
    int number = Integer.parseInt(query.get("page_no"));
    int size = Integer.parseInt(query.get("page_size"));
    int timeType = List.of(refund ? "4" : "1", refund ? "5" : "4").indexOf(query.get("query_type"));
    String cursor = query.get("position_index");
    if (to - from > (inSale ? 20 * 60 : 3 * 3600)) {
      return broke("too long", error(refund, 2007, "时间跨度过大"));
    }
    if (from < Book.now() - HISTORY_SECONDS) {
      return broke("too old", error(refund, 2004, "只能查询90天内的订单"));
    }
    if (number < 1 || number > 100 || size > 100 || timeType < 0 || to < from) {
      return broke("parameters", error(refund, 2000, "参数错误"));
    }
    if (number > 1 && (cursor == null || !"1".equals(query.get("jump_type")))) {
      return broke("parameters", error(refund, 1008, "位点错误"));
    }
    boolean byUpdate = timeType == 1;
    Book book = refund ? refunds : orders;
    String[] at = (number == 1 ? Long.MAX_VALUE + "_0|0" : cursor).split("[_|]", -1);
    long lastTime = Long.parseLong(at[0]);
    int lastNumber = Integer.parseInt(at[1]);
    int pages = Integer.parseInt(at[2]) + 1;
    if (capsTheCursor && pages > 100) {
      return error(refund, 1008, "位点错误");
    }
    List<Entry> rest =
        window(book, from, to, byUpdate).stream()
            .dropWhile(row ->
                row.time(byUpdate) > lastTime
                    || (row.time(byUpdate) == lastTime && row.number() >= lastNumber))
            .limit(size + 1L)
            .toList();
    List<Entry> page = cut(rest, 0, size);
    Entry last = page.isEmpty() ? new Entry(0, from, from, 0) : page.getLast();
    String paging =
        "'has_next':%b,'page_no':%d,'position_index':'%d_%d|%d'"
            .formatted(rest.size() > size, number, last.time(byUpdate), last.number(), pages);
    String rows = rows(book, page, refund ? this::refund : this::order);
    String list = refund ? "publisher_refund_order_d_t_o" : "publisher_order_dto";
    String wrapped = page.isEmpty() ? "{}" : "{'" + list + "':" + rows + "}";
    return refund
        ? "{'tbk_order_refund_get_response':{'result_code':200,'data':{%s,'result':%s}}}"
            .formatted(paging, wrapped)
        : "{'tbk_order_details_get_response':{'data':{%s,'results':%s}}}"
            .formatted(paging, wrapped);
  }

  private String order(Entry order) {
    return "{'trade_id':'"
        + orderId(order)
        + "','tk_status':"
        + List.of(12, 3, 13).get(order.stage())
        + ",'item_title':'羊毛衫','alipay_total_price':'99.00','pub_share_pre_fee':'"
        + yuan(order.fen())
        + "','pub_share_fee':'"
        + yuan(order.fen())
        + "','tk_create_time':'"
        + text(order.created())
        + "','modified_time':'"
        + text(order.updated())
        + "'}";
  }

  private String refund(Entry refund) {
    return "{'tb_trade_id':'"
        + orderId(refund)
        + "','refund_suit_id':'R"
        + refund.number()
        + "','refund_status':"
        + List.of(4, 2, 13).get(refund.stage())
        + ",'tk_commission_fee_refund':'"
        + yuan(refund.fen())
        + "','modified_time':'"
        + text(refund.updated())
        + "'}";
  }

  private static String error(boolean refund, int code, String words) {
    return refund
        ? "{'tbk_order_refund_get_response':{'result_code':500,'biz_error_code':%d,'biz_error_desc':'%s'}}"
            .formatted(code, words)
        : "{'error_response':{'code':15,'msg':'Remote service error','sub_code':'%d','sub_msg':'%s'}}"
            .formatted(code, words);
  }

  @Override
  String throttled() {
    return events.count("throttled") % 2 == 0
        ? "{'error_response':{'code':7,'msg':'App Call Limited'}}"
        : error(false, 9100, "调用过于频繁");
  }

  @Override
  String badSignature(String words) {
    return "{'error_response':{'code':25,'msg':'Invalid signature','sub_msg':'" + words + "'}}";
  }

  @Override
  String orderId(Entry order) {
    return Long.toString(4_100_000_000_000_000_000L + order.number());
  }
}
