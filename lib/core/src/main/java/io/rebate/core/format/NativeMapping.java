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
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rebate's own format, for every other source. A row with a {@code refundId} is a refund. */
final class NativeMapping extends Mapping {
  private static final Pattern USER_ID = Pattern.compile("[1-9][0-9]*");

  NativeMapping() {
    super(
        "",
        """
        orderId parentId refundId status disputed paidFen commissionFen
        createdAt modifiedAt confirmedAt itemId title shopId categoryId channel userId tag
        """);
  }

  @Override
  Facts facts(String network, Fields row) {
    OrderKey key = new OrderKey(network, row.id("orderId"));
    if (row.has("refundId")) {
      return Facts.of(key, refund(row));
    }
    OrderStatus status = status(row, OrderStatus.values());
    Instant modifiedAt = row.time("modifiedAt");
    Snapshot snapshot =
        new Snapshot(
            status,
            flag(row),
            row.fen("paidFen"),
            row.has("commissionFen") ? row.fen("commissionFen") : null,
            row.time("createdAt"),
            modifiedAt,
            status == OrderStatus.CONFIRMED ? row.timeOr("confirmedAt", modifiedAt) : null,
            row.idOr("parentId", key.orderId()),
            new Item(
                row.name("itemId"), row.title("title"), row.name("shopId"), row.name("categoryId")),
            row.name("channel"));
    return Facts.of(key, snapshot, new Attribution(userId(row), Fields.tags(tag(row))));
  }

  private static Refund refund(Fields row) {
    Refund.Status status = status(row, Refund.Status.values());
    boolean hasAmount = status == Refund.Status.SUCCEEDED || row.has("commissionFen");
    return new Refund(
        row.id("refundId"),
        status,
        hasAmount ? row.fen("commissionFen") : 0,
        row.time("modifiedAt"));
  }

  private static <S extends Enum<S>> S status(Fields row, S[] known) {
    String text = row.required("status").strip();
    for (S status : known) {
      if (status.name().equalsIgnoreCase(text)) {
        return status;
      }
    }
    throw row.refusal(
        "status", "is not one of " + List.of(known).toString().toLowerCase(Locale.ROOT));
  }

  private static Flag flag(Fields row) {
    String text = row.text("disputed");
    return switch (text == null ? "false" : text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "1" -> Flag.RAISED;
      case "false", "0" -> Flag.NONE;
      default -> throw row.refusal("disputed", "is neither true nor false");
    };
  }

  private static @Nullable Long userId(Fields row) {
    if (!row.has("userId")) {
      return null;
    }
    if (!USER_ID.matcher(row.id("userId")).matches()) {
      throw row.refusal("userId", "is not a positive whole number");
    }
    return row.whole("userId");
  }

  private static @Nullable String tag(Fields row) {
    String tag = row.tag("", "tag");
    if (tag != null && tag.startsWith(Attribution.claimTag(""))) {
      throw row.refusal("tag", "starts with claim:, which is kept for claims");
    }
    return tag;
  }
}
