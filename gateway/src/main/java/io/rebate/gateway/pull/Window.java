package io.rebate.gateway.pull;

import io.rebate.core.ChinaTime;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * The span of one query, in whole seconds. No network says which ends it includes, so neighbours
 * share theirs.
 */
record Window(Instant from, Instant to) {
  private static final DateTimeFormatter TEXT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ChinaTime.ZONE);

  /** A time as Taobao and JD write it. */
  static String text(Instant time) {
    return TEXT.format(time);
  }

  long seconds() {
    return Duration.between(from, to).toSeconds();
  }

  boolean canSplit() {
    return seconds() > 1;
  }
}
