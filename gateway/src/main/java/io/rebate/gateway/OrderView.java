package io.rebate.gateway;

import io.rebate.core.money.Entry;
import io.rebate.core.money.Order;
import io.rebate.core.money.Owner;
import io.rebate.core.money.Standing;
import io.rebate.core.money.Terms;
import io.rebate.core.money.Waiting;
import io.rebate.core.order.Item;
import io.rebate.core.order.Refund;
import io.rebate.core.order.Snapshot;
import io.rebate.store.desk.OrderTrail;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An order as support sees it: from the network's commission, through its terms, to each entry. */
record OrderView(
    String network,
    String orderId,
    String parentId,
    @Nullable String userId,
    List<String> tags,
    @Nullable String ownerTag,
    @Nullable String itemId,
    @Nullable String title,
    @Nullable String shopId,
    @Nullable String categoryId,
    @Nullable String channel,
    String status,
    boolean disputed,
    long paidFen,
    @Nullable Long reportedCommissionFen,
    @Nullable Integer estimateBps,
    long commissionFen,
    long rebateFen,
    Instant createdAt,
    Instant modifiedAt,
    @Nullable Instant confirmedAt,
    @Nullable Instant releaseAt,
    @Nullable Waiting waitingFor,
    long version,
    @Nullable Terms terms,
    List<RefundView> refunds,
    List<EntryView> entries) {

  record RefundView(String refundId, Refund.Status status, long commissionFen, Instant modifiedAt) {
    static RefundView of(Refund refund) {
      return new RefundView(
          refund.id(), refund.status(), refund.commissionFen(), refund.modifiedAt());
    }
  }

  record EntryView(
      String id,
      String userId,
      Entry.Kind kind,
      Entry.Account from,
      Entry.Account to,
      long amountFen,
      long availableAfterFen,
      Instant at) {

    static EntryView of(OrderTrail.Posting posting) {
      Entry entry = posting.line().entry();
      return new EntryView(
          Long.toString(posting.id()),
          Long.toString(entry.userId()),
          entry.kind(),
          entry.from(),
          entry.to(),
          entry.amountFen(),
          posting.line().availableAfterFen(),
          posting.line().bookedAt());
    }
  }

  static OrderView of(OrderTrail trail) {
    Order order = trail.order();
    Snapshot snapshot = Objects.requireNonNull(order.facts().snapshot());
    Item item = snapshot.item();
    Owner owner = order.owner();
    Standing booked = order.booked();
    return new OrderView(
        order.key().network(),
        order.key().orderId(),
        snapshot.buyerNumber(),
        owner == null ? null : Long.toString(owner.userId()),
        order.facts().attribution().tags(),
        owner == null ? null : owner.tag(),
        item.id(),
        item.title() != null ? item.title() : order.fromCatalogue().title(),
        item.shopId(),
        item.categoryId(),
        snapshot.channel(),
        booked.settled() ? "settled" : snapshot.status().name().toLowerCase(Locale.ROOT),
        booked.disputed(),
        snapshot.paidFen(),
        snapshot.commissionFen(),
        order.fromCatalogue().commissionBps(),
        booked.commissionFen(),
        booked.rebateFen(),
        snapshot.createdAt(),
        snapshot.modifiedAt(),
        snapshot.confirmedAt(),
        booked.releaseAt(),
        booked.waitingFor(),
        order.version(),
        owner == null ? null : owner.terms(),
        order.facts().refunds().stream().map(RefundView::of).toList(),
        trail.postings().stream().map(EntryView::of).toList());
  }
}
