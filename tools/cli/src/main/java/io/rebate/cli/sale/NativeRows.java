package io.rebate.cli.sale;

import io.rebate.cli.sale.Story.Refund;
import io.rebate.cli.sale.Story.Report;
import io.rebate.core.ChinaTime;
import io.rebate.core.Json;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** Writes orders and refunds in Rebate's own format. */
final class NativeRows {
  private NativeRows() {}

  static ObjectNode order(Story story, Report report) {
    ObjectNode row =
        event(story, report.stage(), report.at())
            .put("createdAt", story.createdAt().toString())
            .put("disputed", report.flagged())
            .put("paidFen", report.paidFen())
            .put("commissionFen", report.commissionFen())
            .put("itemId", story.product().id())
            .put("channel", story.channel());
    if (!story.buyerNumber().equals(story.orderId())) {
      row.put("parentId", story.buyerNumber());
    }
    if (report.confirmedAt() != null) {
      row.put("confirmedAt", report.confirmedAt().toString());
    }
    if (story.described()) {
      row.put("title", story.product().title())
          .put("shopId", story.product().shopId())
          .put("categoryId", story.product().categoryId());
    }
    // Like many senders, this one names the owner once and leaves it out of the updates.
    if (report.equals(story.reports().getFirst())) {
      row.put("userId", story.namedUser() == null ? null : story.namedUser().toString())
          .put("tag", story.member() == null ? null : story.member().toString());
    }
    return row;
  }

  static ObjectNode refund(Story story, Refund refund) {
    return event(story, refund.outcome(), refund.at())
        .put("refundId", refund.id())
        .put("commissionFen", refund.commissionFen());
  }

  private static ObjectNode event(Story story, Enum<?> status, Instant at) {
    return Json.MAPPER
        .createObjectNode()
        .put("orderId", story.orderId())
        .put("status", status.name().toLowerCase(Locale.ROOT))
        .put(
            "modifiedAt",
            DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(at.atOffset(ChinaTime.ZONE)));
  }
}
