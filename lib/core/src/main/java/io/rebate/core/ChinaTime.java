package io.rebate.core;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** The networks' calendar, UTC+8. Days and quarters are counted in it wherever Rebate runs. */
public final class ChinaTime {
  public static final ZoneOffset ZONE = ZoneOffset.ofHours(8);

  private ChinaTime() {}

  public static LocalDate day(Instant time) {
    return LocalDate.ofInstant(time, ZONE);
  }

  public static Instant startOf(LocalDate day) {
    return day.atStartOfDay().toInstant(ZONE);
  }

  /** The year followed by the quarter: 20241 is January to March 2024. */
  public static int quarter(Instant time) {
    LocalDate day = day(time);
    return day.getYear() * 10 + (day.getMonthValue() + 2) / 3;
  }
}
