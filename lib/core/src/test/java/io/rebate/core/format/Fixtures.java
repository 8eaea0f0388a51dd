package io.rebate.core.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rebate.core.order.Facts;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One good row of each kind, to be changed field by field. Values are JSON, with ' for ". */
final class Fixtures {
  static final Instant NOW = Instant.parse("2026-12-10T00:00:00Z");

  static final Draft TAOBAO =
      new Draft(Format.TAOBAO, Map.of())
          .with("trade_id", "'4100200300400500601'")
          .with("trade_parent_id", "'4100200300400500600'")
          .with("tk_status", "12")
          .with("alipay_total_price", "'129.00'")
          .with("pub_share_pre_fee", "'6.45'")
          .with("pub_share_fee", "'0.00'")
          .with("alimama_share_fee", "'0.65'")
          .with("tk_create_time", "'2026-11-11 00:00:07'")
          .with("tk_paid_time", "'2026-11-11 00:01:00'")
          .with("tk_deposit_time", "'--'")
          .with("modified_time", "'2026-11-11 00:01:02'")
          .with("item_id", "'kQ3x-9fT'")
          .with("item_title", "'羊毛衫 🧶'")
          .with("seller_shop_title", "'毛衣铺'")
          .with("item_category_name", "'女装'")
          .with("adzone_id", "700100200300")
          .with("alimm_share_info_dto", "{'trade_id':'nested','list':[1,{}]}")
          .with("refund_tag", "0");

  static final Draft TAOBAO_REFUND =
      new Draft(Format.TAOBAO, Map.of())
          .with("tb_trade_id", "4100200300400500601")
          .with("refund_suit_id", "'90017'")
          .with("refund_status", "2")
          .with("tk_commission_fee_refund", "'1.80'")
          .with("tk_subsidy_fee_refund", "'0.2'")
          .with("tk_refund_time", "'2026-12-01 10:00:00'")
          .with("tk_refund_suit_time", "'2026-12-02 10:00:00'");

  static final Draft PDD =
      new Draft(Format.PDD, Map.of())
          .with("order_sn", "'261111-100200300400500'")
          .with("order_status", "1")
          .with("order_amount", "2590")
          .with("promotion_amount", "259")
          .with("duo_id_service_fee", "26")
          .with("order_create_time", "1794326407")
          .with("order_pay_time", "1794326460")
          .with("order_verify_time", "null")
          .with("order_modify_at", "1794326462")
          .with("goods_id", "5501")
          .with("goods_name", "'保温杯'")
          .with("mall_id", "77")
          .with("cat_ids", "[16,1601,160102]")
          .with("custom_parameters", "'{\\'uid\\':\\'u-9\\',\\'sid\\':\\'a\\'}'")
          .with("p_id", "'1001_2002'");

  static final Draft JD =
      new Draft(Format.JD, Map.of())
          .with("id", "'9100200300400500601'")
          .with("orderId", "3300440055006600")
          .with("validCode", "16")
          .with("estimateCosPrice", "19.90")
          .with("estimateFee", "1.15")
          .with("actualFee", "0.00")
          .with("orderTime", "'2026-11-11 00:00:07'")
          .with("finishTime", "''")
          .with("modifyTime", "'2026-11-11 00:01:02'")
          .with("skuId", "10020030040050")
          .with("skuName", "'台灯'")
          .with("popId", "88")
          .with("cid1", "null")
          .with("subUnionId", "'u_9'")
          .with("positionId", "4400550066");

  static final Draft NATIVE =
      new Draft(Format.NATIVE, Map.of())
          .with("orderId", "'N1'")
          .with("userId", "'10086'")
          .with("status", "'paid'")
          .with("paidFen", "12900")
          .with("commissionFen", "645")
          .with("createdAt", "'2026-11-11T00:00:07+08:00'")
          .with("modifiedAt", "'2026-11-10T16:01:02Z'");

  static final List<Draft> ALL = List.of(TAOBAO, TAOBAO_REFUND, PDD, JD, NATIVE);

  private Fixtures() {}

  record Draft(Format format, Map<String, String> fields) {
    Draft with(String field, Object json) {
      Map<String, String> changed = new LinkedHashMap<>(fields);
      changed.put(field, json.toString());
      return new Draft(format, changed);
    }

    Draft without(String field) {
      Map<String, String> changed = new LinkedHashMap<>(fields);
      changed.remove(field);
      return new Draft(format, changed);
    }

    Facts facts() {
      List<Row> rows = read(format, toString()).rows();
      assertThat(rows).singleElement().isInstanceOf(Row.Accepted.class);
      return ((Row.Accepted) rows.get(0)).facts();
    }

    Snapshot snapshot() {
      return facts().snapshot();
    }

    /** "accepted", or the reason for the refusal. */
    String verdict() {
      return String.join(" | ", verdicts(format, toString()));
    }

    @Override
    public String toString() {
      return fields.entrySet().stream()
          .map(field -> "'" + field.getKey() + "':" + field.getValue())
          .collect(Collectors.joining(",", "{", "}"));
    }
  }

  static Network network(Format format) {
    return new Network(format.toString(), format);
  }

  static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  /** As JD sends its page: JSON within a string. */
  static String quoted(String json) {
    return "'" + json.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  static Payload read(Format format, String json) {
    try {
      return network(format).read(bytes(json), NOW);
    } catch (PayloadException e) {
      throw new AssertionError(e);
    }
  }

  static PayloadException failure(Format format, String json) {
    return catchThrowableOfType(
        PayloadException.class, () -> network(format).read(bytes(json), NOW));
  }

  static List<String> verdicts(Format format, String json) {
    return read(format, json).rows().stream().map(Fixtures::verdict).toList();
  }

  static String verdict(Row row) {
    return row instanceof Row.Refused refused ? refused.reason() : "accepted";
  }
}
