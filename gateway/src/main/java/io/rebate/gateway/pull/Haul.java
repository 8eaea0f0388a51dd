package io.rebate.gateway.pull;

import io.rebate.core.format.Payload;
import io.rebate.core.format.Row;
import io.rebate.core.order.Refund;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The pages of one window, and how many different rows they have held. */
final class Haul {
  private final Line line;
  private final Feed feed;
  private final Set<Object> seen = new HashSet<>();
  private long counted;

  Haul(Line line, Feed feed) {
    this.line = line;
    this.feed = feed;
  }

  /** Returns once Kafka has the page's rows. */
  Payload page(Map<String, String> query) {
    Payload page = line.fetch(feed, query);
    page.rows().forEach(row -> seen.add(identity(row)));
    return page;
  }

  /** Notes the network's last word on how many rows the window has. */
  void counted(long rows) {
    counted = rows;
  }

  boolean isShortOfCount() {
    return rows() < counted;
  }

  int rows() {
    return seen.size();
  }

  /** Not the bytes where it can be helped: Taobao's item ids differ from call to call. */
  private static Object identity(Row row) {
    if (row instanceof Row.Accepted accepted) {
      List<String> refunds = accepted.facts().refunds().stream().map(Refund::id).toList();
      return List.of(accepted.facts().key(), refunds);
    }
    return Outlet.fingerprint(row);
  }
}
