package io.rebate.store;

import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Flag;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Refund;
import io.rebate.core.order.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Builds an order's snapshot: by default paid long ago, with 1,000 fen of commission. */
public final class Events {
  public static final String NETWORK = "native";
  public static final Instant CREATED = Instant.parse("2024-03-31T16:00:00Z");

  private final String id;
  private OrderStatus status = OrderStatus.PAID;
  private Flag flag = Flag.NONE;
  private Long commissionFen = 1000L;
  private Instant createdAt = CREATED;
  private Instant modifiedAt = CREATED;
  private Instant confirmedAt;
  private String buyerNumber;
  private Item item = new Item("8888", "羊毛衫 🐑", "77", "16");
  private Attribution attribution = Attribution.NONE;

  private Events(String id) {
    this.id = id;
    this.buyerNumber = id;
  }

  public static Events order(String id) {
    return new Events(id);
  }

  public static OrderKey key(String id) {
    return new OrderKey(NETWORK, id);
  }

  public static Instant day(int day) {
    return CREATED.plus(Duration.ofDays(day));
  }

  public static Facts refund(String order, String id, Refund.Status status, long fen, int day) {
    return Facts.of(key(order), new Refund(id, status, fen, day(day)));
  }

  public Events of(long userId) {
    attribution = new Attribution(userId, List.of());
    return this;
  }

  public Events tagged(String... tags) {
    attribution = new Attribution(null, List.of(tags));
    return this;
  }

  public Events partOf(String number) {
    buyerNumber = number;
    return this;
  }

  public Events createdAt(Instant time) {
    createdAt = time;
    modifiedAt = time;
    return this;
  }

  public Events confirmedAt(Instant time) {
    status = OrderStatus.CONFIRMED;
    confirmedAt = time;
    modifiedAt = time;
    return this;
  }

  /** Confirmed so long ago that the hold has passed. */
  public Events confirmed() {
    return confirmedAt(day(5));
  }

  public Events invalid() {
    status = OrderStatus.INVALID;
    confirmedAt = null;
    return onDay(90);
  }

  public Events onDay(int day) {
    modifiedAt = day(day);
    return this;
  }

  public Events flagged(Flag newFlag) {
    flag = newFlag;
    return this;
  }

  public Events commission(Long fen) {
    commissionFen = fen;
    return this;
  }

  public Events item(Item newItem) {
    item = newItem;
    return this;
  }

  public Facts facts() {
    return Facts.of(
        key(id),
        new Snapshot(
            status,
            flag,
            20_000,
            commissionFen,
            createdAt,
            modifiedAt,
            confirmedAt,
            buyerNumber,
            item,
            "live-1"),
        attribution);
  }
}
