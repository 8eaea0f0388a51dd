package io.rebate.core.format;

import com.google.common.collect.Comparators;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Flag;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.util.List;

/** Rows of JD Union's {@code order.row.query}. Its fees come with JD's cut already out. */
final class JdMapping extends Mapping {
  JdMapping() {
    super(
        """
        jd_union_open_order_row_query_responce jd_union_open_order_row_query_response
        queryResult orderRowResp data result
        """,
        """
        id orderId validCode skuFrozenNum estimateCosPrice estimateFee actualFee
        orderTime modifyTime finishTime skuId skuName popId cid1 subUnionId positionId
        """);
  }

  @Override
  Facts facts(String network, Fields row) {
    String orderId = row.id("id");
    OrderStatus status = status(row);
    boolean confirmed = status == OrderStatus.CONFIRMED;
    String fee = confirmed ? "actualFee" : "estimateFee";
    Instant createdAt = row.time("orderTime");
    Instant modifiedAt =
        row.has("modifyTime")
            ? row.time("modifyTime")
            : Comparators.max(createdAt, row.timeOr("finishTime", createdAt));
    Snapshot snapshot =
        new Snapshot(
            status,
            row.wholeOrZero("skuFrozenNum") > 0 ? Flag.RAISED : Flag.NONE,
            status.earns() ? row.yuan("estimateCosPrice") : row.yuanOrZero("estimateCosPrice"),
            row.has(fee) ? row.yuan(fee) : null,
            createdAt,
            modifiedAt,
            confirmed ? row.timeOr("finishTime", modifiedAt) : null,
            row.idOr("orderId", orderId),
            new Item(row.name("skuId"), row.title("skuName"), row.name("popId"), row.name("cid1")),
            row.name("positionId"));
    List<String> tags =
        Fields.tags(row.tag("sub:", "subUnionId"), row.tag("position:", "positionId"));
    return Facts.of(new OrderKey(network, orderId), snapshot, new Attribution(null, tags));
  }

  private static OrderStatus status(Fields row) {
    int code = row.code("validCode");
    return switch (code) {
      case -1, 15, 24 -> OrderStatus.UNPAID;
      case 16 -> OrderStatus.PAID;
      case 17, 18 -> OrderStatus.CONFIRMED;
      default -> {
        // Nothing says whether 32 and 33 earn, so they are not guessed at.
        if (code < 2 || code > 43 || code == 32 || code == 33) {
          throw row.refusal("validCode", "is not a known status");
        }
        yield OrderStatus.INVALID;
      }
    };
  }
}
