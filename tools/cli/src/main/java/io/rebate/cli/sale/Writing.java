package io.rebate.cli.sale;

import io.rebate.core.ChinaTime;
import io.rebate.core.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** How the networks write values. */
final class Writing {
  private static final DateTimeFormatter CHINA_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ChinaTime.ZONE);

  private Writing() {}

  static String time(Instant time) {
    return CHINA_TIME.format(time);
  }

  static BigDecimal yuan(long fen) {
    return BigDecimal.valueOf(fen, 2);
  }

  /** The network's fee on top of a net commission: a tenth of the whole. */
  static long fee(long netFen) {
    return netFen / 9;
  }

  /** The fields that Rebate ignores, which make a row as large as a real one. */
  static ObjectNode filler(String json) {
    return (ObjectNode) Json.MAPPER.readTree(json);
  }
}
