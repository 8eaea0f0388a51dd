package io.rebate.core.format;

import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Flag;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Refund;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of Taobao Union's {@code order.details.get} and {@code order.refund.get}. */
final class TaobaoMapping extends Mapping {
  private static final List<String> ORDER_TIMES =
      List.of(
          "tk_create_time",
          "tk_deposit_time",
          "tb_deposit_time",
          "tk_paid_time",
          "tb_paid_time",
          "tk_earning_time");
  private static final List<String> REFUND_TIMES =
      List.of("tk_refund_time", "tk_refund_suit_time", "earning_time");

  TaobaoMapping() {
    super(
        """
        tbk_order_details_get_response tbk_sc_order_details_get_response publisher_order_dto
        tbk_order_refund_get_response publisher_refund_order_d_t_o publisher_refund_order_dto
        data result results
        """,
        """
        trade_id trade_parent_id tk_status refund_tag
        alipay_total_price pub_share_fee pub_share_pre_fee alimama_share_fee
        tk_create_time modified_time tk_earning_time
        tk_paid_time tb_paid_time tk_deposit_time tb_deposit_time
        item_id item_title seller_shop_title item_category_name special_id relation_id adzone_id
        tb_trade_id refund_suit_id refund_status tk_commission_fee_refund tk_subsidy_fee_refund
        tk_refund_time tk_refund_suit_time earning_time
        """);
  }

  @Override
  Facts facts(String network, Fields row) {
    if (!row.has("trade_id") && (row.has("tb_trade_id") || row.has("refund_suit_id"))) {
      return Facts.of(new OrderKey(network, row.id("tb_trade_id")), refund(row));
    }
    String orderId = row.id("trade_id");
    OrderStatus status = status(row);
    Instant modifiedAt = modifiedAt(row, ORDER_TIMES);
    Snapshot snapshot =
        new Snapshot(
            status,
            row.wholeOrZero("refund_tag") == 1 ? Flag.STUCK : Flag.NONE,
            status.earns() ? row.yuan("alipay_total_price") : row.yuanOrZero("alipay_total_price"),
            commissionFen(row, status),
            row.time("tk_create_time"),
            modifiedAt,
            status == OrderStatus.CONFIRMED ? row.timeOr("tk_earning_time", modifiedAt) : null,
            row.idOr("trade_parent_id", orderId),
            new Item(
                row.name("item_id"),
                row.title("item_title"),
                row.label("seller_shop_title"),
                row.label("item_category_name")),
            row.name("adzone_id"));
    List<String> tags =
        Fields.tags(
            row.tag("special:", "special_id"),
            row.tag("relation:", "relation_id"),
            row.tag("adzone:", "adzone_id"));
    return Facts.of(new OrderKey(network, orderId), snapshot, new Attribution(null, tags));
  }

  private static OrderStatus status(Fields row) {
    return switch (row.code("tk_status")) {
      case 11 -> OrderStatus.UNPAID;
      case 12 -> OrderStatus.PAID;
      case 14 -> OrderStatus.RECEIVED;
      case 3 -> OrderStatus.CONFIRMED;
      case 13 -> OrderStatus.INVALID;
      default -> throw row.refusal("tk_status", "is not a known status");
    };
  }

  private static @Nullable Long commissionFen(Fields row, OrderStatus status) {
    String gross = status == OrderStatus.CONFIRMED ? "pub_share_fee" : "pub_share_pre_fee";
    if (!row.has(gross)) {
      return null;
    }
    return Math.max(0, row.yuan(gross) - row.yuanOrZero("alimama_share_fee"));
  }

  private static Refund refund(Fields row) {
    String id = row.id("refund_suit_id");
    Refund.Status status =
        switch (row.code("refund_status")) {
          case 4, 11 -> Refund.Status.OPEN;
          case 3 -> Refund.Status.FAILED;
          case 2, 12, 13, 14, 15 -> Refund.Status.SUCCEEDED;
          default -> throw row.refusal("refund_status", "is not a known status");
        };
    // A refund that succeeded with no amount would end the dispute and take nothing back.
    long commission =
        status == Refund.Status.SUCCEEDED && !row.has("tk_subsidy_fee_refund")
            ? row.yuan("tk_commission_fee_refund")
            : row.yuanOrZero("tk_commission_fee_refund") + row.yuanOrZero("tk_subsidy_fee_refund");
    return new Refund(id, status, commission, modifiedAt(row, REFUND_TIMES));
  }

  private static Instant modifiedAt(Fields row, List<String> otherTimes) {
    if (row.has("modified_time")) {
      return row.time("modified_time");
    }
    return otherTimes.stream()
        .filter(row::has)
        .map(row::time)
        .max(Instant::compareTo)
        .orElseThrow(() -> new Refusal(otherTimes.getFirst(), "is missing"));
  }
}
