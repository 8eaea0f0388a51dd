package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.rebate.core.order.OrderKey;
import io.rebate.store.desk.OrderSearch;
import io.rebate.store.desk.UserBindings;
import java.time.Instant;
import java.util.List;

/** Places in lists, as the text within a cursor. Other text throws IllegalArgumentException. */
final class Positions {
  /** No id, network or tag holds one. */
  private static final String GAP = "\n";

  private Positions() {}

  static String of(OrderKey key) {
    return key.network() + GAP + key.orderId();
  }

  static String of(OrderSearch.Place place) {
    return of(place.key()) + GAP + place.at().toEpochMilli();
  }

  static String of(UserBindings.Place place) {
    return place.network() + GAP + place.tag() + GAP + place.span();
  }

  static OrderKey order(String text) {
    List<String> parts = parts(text, 2);
    return new OrderKey(parts.get(0), parts.get(1));
  }

  static OrderSearch.Place timed(String text) {
    List<String> parts = parts(text, 3);
    return new OrderSearch.Place(
        Instant.ofEpochMilli(Long.parseLong(parts.get(2))),
        new OrderKey(parts.get(0), parts.get(1)));
  }

  static UserBindings.Place binding(String text) {
    List<String> parts = parts(text, 3);
    return new UserBindings.Place(parts.get(0), parts.get(1), Integer.parseInt(parts.get(2)));
  }

  private static List<String> parts(String text, int count) {
    List<String> parts = Splitter.on(GAP).splitToList(text);
    checkArgument(parts.size() == count);
    return parts;
  }
}
