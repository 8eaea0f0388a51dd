package io.rebate.query.view;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import io.rebate.cache.Entry;
import io.rebate.core.Json;
import io.rebate.store.read.OrderPosition;
import io.rebate.store.read.ShownOrder;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An order in a list, with its JSON ready.
 *
 * @param place its position as text that sorts the same in Java and in Redis as it does in MySQL
 */
record Listed(String place, ShownOrder.Status status, @JsonValue @JsonRawValue String json) {
  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern PLACE =
      Pattern.compile("[0-9a-f]{16}([0-9a-f]{0,64})\\.([0-9a-f]{0,128})");

  static Listed of(ShownOrder order) {
    return new Listed(
        place(order.position()), order.status(), new String(Json.bytes(order), UTF_8));
  }

  static Listed ofMember(byte[] member) {
    String[] parts = new String(member, UTF_8).split(" ", 3);
    return new Listed(parts[0], ShownOrder.Status.valueOf(parts[1]), parts[2]);
  }

  /** As a ZSet holds it. Members of one score sort by their text, and so by their place. */
  byte[] member() {
    return (place + " " + status + " " + json).getBytes(UTF_8);
  }

  /** The dot sorts below every digit, so a name comes before the longer ones that it begins. */
  static String place(OrderPosition position) {
    return Entry.sortable(position.createdAtMillis())
        + HEX.formatHex(position.network().getBytes(UTF_8))
        + "."
        + HEX.formatHex(position.orderId().getBytes(UTF_8));
  }

  /** Throws IllegalArgumentException for text that is no place. */
  static OrderPosition position(String place) {
    Matcher parts = PLACE.matcher(place);
    checkArgument(parts.matches());
    var position =
        new OrderPosition(
            Entry.score(place),
            new String(HEX.parseHex(parts.group(1)), UTF_8),
            new String(HEX.parseHex(parts.group(2)), UTF_8));
    // Bytes that are not UTF-8 would be one place in Redis and another in MySQL.
    checkArgument(place(position).equals(place));
    return position;
  }
}
