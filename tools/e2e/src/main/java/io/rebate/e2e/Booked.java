package io.rebate.e2e;

import io.rebate.cli.sale.Story;
import io.rebate.core.money.Order;
import io.rebate.core.money.Standing;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.Snapshot;
import io.rebate.e2e.model.Verdict;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts what the books hold in the model's words. */
public final class Booked {
  private Booked() {}

  public static OrderKey key(Story story) {
    return new OrderKey(story.source().network(), story.orderId());
  }

  /** Null for an order that is missing, or of which only refunds are known. */
  public static @Nullable Verdict verdict(@Nullable Order order) {
    if (order == null || order.facts().snapshot() == null) {
      return null;
    }
    Snapshot snapshot = order.facts().snapshot();
    Standing booked = order.booked();
    return new Verdict(
        order.owner() == null ? null : order.owner().userId(),
        booked.settled() ? "settled" : snapshot.status().name().toLowerCase(Locale.ROOT),
        booked.disputed(),
        snapshot.paidFen(),
        booked.rebateFen(),
        booked.releaseAt());
  }
}
