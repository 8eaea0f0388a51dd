package io.rebate.gateway.pull;

import io.rebate.gateway.pull.Book.Entry;
import java.util.List;
import java.util.Map;

/** Numbered pages with a count, cut anew for each call. */
final class PddStandIn extends StandIn {
  /** Rows that are in the count and on no page. */
  volatile int withheld;

  /** Windows that start before this second get an error. */
  volatile long failsBefore;

  PddStandIn() {
    super("pdd");
  }

  @Override
  String answer(Map<String, String> form) {
    long from = Long.parseLong(form.get("start_update_time"));
    long to = Long.parseLong(form.get("end_update_time"));
    int number = Integer.parseInt(form.get("page"));
    int size = Integer.parseInt(form.get("page_size"));
    if (!has(form, Map.of("client_id", KEY, "type", "pdd.ddk.order.list.increment.get"))
        || Math.abs(Long.parseLong(form.get("timestamp")) - Book.now()) > 600
        || number < 1
        || number > 10_000
        || size < 10
        || size > 100
        || to < from) {
      return broke("parameters", error(50001, "参数错误"));
    }
    if (to - from > 24 * 3600) {
      return broke("too long", error(50001, "时间跨度不能超过24小时"));
    }
    if (from < Book.now() - HISTORY_SECONDS) {
      return broke("too old", error(50001, "只能查询最近90天"));
    }
    if (from < failsBefore) {
      return broke("failed", error(50000, "系统内部错误"));
    }
    List<Entry> all = window(orders, from, to, true);
    String count =
        "false".equals(form.get("return_count"))
            ? ""
            : "'total_count':" + (all.size() + withheld) + ",";
    String rows = rows(orders, cut(all, (number - 1) * size, size), this::order);
    return "{'order_list_get_response':{" + count + "'order_list':" + rows + "}}";
  }

  private String order(Entry order) {
    return "{'order_sn':'"
        + orderId(order)
        + "','order_status':"
        + List.of(1, 3, 4).get(order.stage())
        + ",'order_amount':9900,'promotion_amount':"
        + order.fen()
        + ",'order_create_time':"
        + order.created()
        + ",'order_modify_at':"
        + order.updated()
        + "}";
  }

  private static String error(int code, String words) {
    return "{'error_response':{'error_code':%d,'error_msg':'%s','sub_code':null}}"
        .formatted(code, words);
  }

  @Override
  String throttled() {
    return error(70031, "调用过于频繁");
  }

  @Override
  String badSignature(String words) {
    return error(20004, words);
  }

  @Override
  String orderId(Entry order) {
    return "261111-" + (100_000_000_000_000L + order.number());
  }
}
