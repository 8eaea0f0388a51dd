package io.rebate.cache.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** Reads what Jedis makes of RESP2: bytes, longs, and lists of them. */
public final class Replies {
  private Replies() {}

  public static String text(Object reply) {
    return new String((byte[]) reply, UTF_8);
  }

  public static long number(Object reply) {
    return reply instanceof Long number ? number : Long.parseLong(text(reply));
  }

  public static List<?> list(Object reply) {
    return (List<?>) reply;
  }
}
