package io.rebate.query.view;

import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.ChinaTime;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.View;
import io.rebate.store.read.OrderPosition;
import io.rebate.store.read.OrderRange;
import io.rebate.store.read.ShownOrder;
import io.rebate.store.read.Versioned;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The newest of a user's orders in one quarter: a ZSet that stays small however many there are. */
record Quarter(String key, OrderRange range) implements View<Quarter.Newest> {
  private static final int MOST_ORDERS = 128;
  private static final int MOST_BYTES = 50 * 1024;

  /** About what Redis, or the heap, spends on a member besides its text. */
  private static final int MEMBER_OVERHEAD_BYTES = 100;

  private static final String WHOLE = "whole";

  /** {@code isWhole} if the quarter has no more. */
  record Newest(List<Listed> orders, boolean isWhole) {}

  static Quarter around(Keys keys, long userId, long millis) {
    Instant time = Instant.ofEpochMilli(millis);
    LocalDate first = ChinaTime.day(time).with(IsoFields.DAY_OF_QUARTER, 1);
    return new Quarter(
        keys.quarter(userId, ChinaTime.quarter(time)),
        new OrderRange(userId, startOf(first), startOf(first.plusMonths(3))));
  }

  @Override
  public Kind kind() {
    return Kind.QUARTER;
  }

  @Override
  public Entry load(Handle sql) {
    Versioned<ShownOrder> orders = range.newest(sql, MOST_ORDERS + 1);
    List<byte[]> members = new ArrayList<>();
    int bytes = 0;
    for (ShownOrder order : orders.rows()) {
      byte[] member = Listed.of(order).member();
      bytes += member.length + MEMBER_OVERHEAD_BYTES;
      if (members.size() == MOST_ORDERS || bytes > MOST_BYTES) {
        return new Entry(orders.version(), "part", members);
      }
      members.add(member);
    }
    return new Entry(orders.version(), WHOLE, members);
  }

  @Override
  public Newest open(Entry entry) {
    return new Newest(
        entry.parts().stream().map(Listed::ofMember).toList(), entry.note().equals(WHOLE));
  }

  /** One Chinese character makes Java keep a whole string in two bytes a character. */
  @Override
  public int bytes(Entry entry) {
    return 2 * entry.bytes() + MEMBER_OVERHEAD_BYTES * entry.parts().size();
  }

  private static OrderPosition startOf(LocalDate day) {
    return OrderPosition.startOf(day.atStartOfDay(ChinaTime.ZONE).toInstant().toEpochMilli());
  }
}
