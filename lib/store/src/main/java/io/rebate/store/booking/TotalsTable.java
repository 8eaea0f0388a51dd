package io.rebate.store.booking;

import io.rebate.core.money.DailyTotals;
import io.rebate.core.money.DailyTotals.Day;
import io.rebate.core.money.DailyTotals.Figures;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Table;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jdbi.v3.core.Handle;

/** The daily totals to and from their striped rows. */
public final class TotalsTable {
  private static final int STRIPES = 32;

  private record Stripe(Day day, int number, Figures figures) {}

  private static final Table<Stripe> TOTALS =
      new Table<Stripe>("daily_totals")
          .key("day", stripe -> stripe.day().date().toString())
          .key("network", stripe -> stripe.day().network())
          .key("stripe", Stripe::number)
          .column("orders", stripe -> stripe.figures().orders())
          .column("sales_fen", stripe -> stripe.figures().salesFen())
          .column("commission_fen", stripe -> stripe.figures().commissionFen())
          .column("rebate_fen", stripe -> stripe.figures().rebateFen())
          .column("released_fen", stripe -> stripe.figures().releasedFen())
          .column("clawback_fen", stripe -> stripe.figures().clawbackFen())
          .column("payout_fen", stripe -> stripe.figures().payoutFen())
          .column("adjustment_fen", stripe -> stripe.figures().adjustmentFen());

  private TotalsTable() {}

  /** The orders that earn and were created on that day or later. */
  public static long ordersSince(Handle sql, LocalDate day) {
    return sql.select(
            "SELECT COALESCE(SUM(orders), 0) FROM daily_totals WHERE day >= ?", day.toString())
        .mapTo(long.class)
        .one();
  }

  public static DailyTotals read(Handle sql) {
    return sum(sql, "TRUE");
  }

  /** Both days are included. */
  public static DailyTotals read(Handle sql, LocalDate from, LocalDate to) {
    return sum(sql, "day BETWEEN ? AND ?", from.toString(), to.toString());
  }

  private static DailyTotals sum(Handle sql, String condition, Object... values) {
    DailyTotals totals = new DailyTotals();
    sql.select(
            """
            SELECT CAST(day AS CHAR) AS date, network, SUM(orders) AS orders,
              SUM(sales_fen) AS sales_fen, SUM(commission_fen) AS commission_fen,
              SUM(rebate_fen) AS rebate_fen, SUM(released_fen) AS released_fen,
              SUM(clawback_fen) AS clawback_fen, SUM(payout_fen) AS payout_fen,
              SUM(adjustment_fen) AS adjustment_fen
            FROM daily_totals WHERE %s GROUP BY day, network
            """
                .formatted(condition),
            values)
        .map(
            Row.as(row ->
                Map.entry(
                    new Day(LocalDate.parse(row.text("date")), row.text("network")),
                    new Figures(
                        row.number("orders"),
                        row.number("sales_fen"),
                        row.number("commission_fen"),
                        row.number("rebate_fen"),
                        row.number("released_fen"),
                        row.number("clawback_fen"),
                        row.number("payout_fen"),
                        row.number("adjustment_fen")))))
        .forEach(day -> totals.add(day.getKey(), day.getValue()));
    return totals;
  }

  static void add(Handle sql, DailyTotals change) {
    int stripe = ThreadLocalRandom.current().nextInt(STRIPES);
    TOTALS.add(
        sql,
        change.days().entrySet().stream()
            .map(day -> new Stripe(day.getKey(), stripe, day.getValue()))
            .toList());
  }
}
