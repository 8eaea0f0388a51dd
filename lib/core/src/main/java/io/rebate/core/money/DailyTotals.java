package io.rebate.core.money;

import io.rebate.core.ChinaTime;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The platform's figures by day and network, or a change to them. Orders that earn count on the day
 * of their creation, entries on the day of their booking.
 */
public final class DailyTotals {
  private final SortedMap<Day, Figures> days =
      new TreeMap<>(Comparator.comparing(Day::date).thenComparing(Day::network));

  /** A day in UTC+8 on one network; the network is empty for entries that have no order. */
  public record Day(LocalDate date, String network) {}

  /**
   * One day's sums.
   *
   * @param releasedFen what became available, less what went back to pending
   * @param payoutFen what was paid out, less what providers sent back
   * @param adjustmentFen what operators gave, less what they took
   */
  public record Figures(
      long orders,
      long salesFen,
      long commissionFen,
      long rebateFen,
      long releasedFen,
      long clawbackFen,
      long payoutFen,
      long adjustmentFen) {
    public static final Figures ZERO = new Figures(0, 0, 0, 0, 0, 0, 0, 0);

    /** What the platform keeps of the day's orders. */
    public long marginFen() {
      return commissionFen - rebateFen;
    }

    public Figures plus(Figures other) {
      return new Figures(
          orders + other.orders,
          salesFen + other.salesFen,
          commissionFen + other.commissionFen,
          rebateFen + other.rebateFen,
          releasedFen + other.releasedFen,
          clawbackFen + other.clawbackFen,
          payoutFen + other.payoutFen,
          adjustmentFen + other.adjustmentFen);
    }
  }

  public void add(Order order) {
    count(order, 1);
  }

  public void add(Entry entry, Instant bookedAt) {
    long fen = entry.amountFen();
    add(
        new Day(ChinaTime.day(bookedAt), entry.order() == null ? "" : entry.order().network()),
        switch (entry.kind()) {
          case REBATE -> new Figures(0, 0, 0, 0, fen, 0, 0, 0);
          case REVERSAL -> new Figures(0, 0, 0, 0, -fen, 0, 0, 0);
          case CLAWBACK -> new Figures(0, 0, 0, 0, 0, fen, 0, 0);
          case PAYOUT -> new Figures(0, 0, 0, 0, 0, 0, fen, 0);
          case RETURN -> new Figures(0, 0, 0, 0, 0, 0, -fen, 0);
          case ADJUSTMENT ->
              new Figures(0, 0, 0, 0, 0, 0, 0, entry.changeTo(Entry.Account.AVAILABLE));
          case REASSIGN, WITHDRAWAL, UNFREEZE, OPENING -> Figures.ZERO;
        });
  }

  public void add(Day day, Figures figures) {
    days.merge(day, figures, Figures::plus);
  }

  public void subtract(Order order) {
    count(order, -1);
  }

  /** The days with any figure other than zero, in order. */
  public SortedMap<Day, Figures> days() {
    days.values().removeIf(Figures.ZERO::equals);
    return days;
  }

  private void count(Order order, int sign) {
    Snapshot snapshot = order.facts().snapshot();
    if (snapshot != null && snapshot.status().earns()) {
      Standing booked = order.booked();
      add(
          new Day(ChinaTime.day(snapshot.createdAt()), order.key().network()),
          new Figures(
              sign,
              sign * snapshot.paidFen(),
              sign * booked.commissionFen(),
              sign * booked.rebateFen(),
              0,
              0,
              0,
              0));
    }
  }
}
