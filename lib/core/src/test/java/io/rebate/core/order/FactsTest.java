package io.rebate.core.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FactsTest {
  private static final OrderKey KEY = new OrderKey("native", "A");
  private static final Instant NOON = Instant.parse("2024-11-11T04:00:00Z");
  private static final Instant LATER = NOON.plusSeconds(1);
  private static final Item ITEM = new Item("1", "tea", null, null);

  @Test
  void aFirstEventsTagsArePutInOrderAndBounded() {
    List<String> nine = IntStream.rangeClosed(1, 9).mapToObj(i -> "pid:" + i).toList();

    assertThat(List.of(List.of("pid:1", "special:2"), List.of("pid:1", "pid:1"), nine))
        .map(tags -> Attribution.NONE.merge(new Attribution(null, tags)).tags())
        .containsExactly(List.of("special:2", "pid:1"), List.of("pid:1"), nine.subList(0, 8));
  }

  @Test
  void anyOrderGroupingOrRepeatOfEventsGivesTheSameFacts() {
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      List<Facts> events = new ArrayList<>();
      for (int i = random.nextInt(1, 14); i > 0; i--) {
        events.add(randomEvent(random));
      }
      Facts inOrder = events.stream().reduce(Facts.none(KEY), Facts::merge);

      events.addAll(List.copyOf(events.subList(0, random.nextInt(events.size()))));
      while (events.size() > 1) {
        Collections.shuffle(events, random);
        events.add(events.remove(0).merge(events.remove(0)));
      }

      assertThat(events.get(0)).as("seed %d", seed).isEqualTo(inOrder);
    }
  }

  @Test
  void aBatchGivesEachOrderOnceAndInKeyOrder() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<Facts> events = new ArrayList<>();
      SortedMap<OrderKey, Facts> expected = new TreeMap<>();
      for (int i = random.nextInt(20); i > 0; i--) {
        OrderKey key =
            new OrderKey(random.nextBoolean() ? "jd" : "pdd", "" + random.nextInt(7, 13));
        Facts event = Facts.none(key).merge(randomEvent(random));
        events.add(event);
        expected.merge(key, event, Facts::merge);
      }

      assertThat(Facts.byOrder(events))
          .as("seed %d", seed)
          .isEqualTo(List.copyOf(expected.values()));
    }
  }

  @Test
  void eachSnapshotBeatsTheOneBeforeIt() {
    List<Snapshot> rising =
        List.of(
            snapshot(NOON, OrderStatus.UNPAID, Flag.RAISED, 1L, 1, null),
            snapshot(NOON, OrderStatus.PAID, Flag.NONE, null, 1, null),
            snapshot(NOON, OrderStatus.PAID, Flag.NONE, 9L, 1, null),
            snapshot(NOON, OrderStatus.PAID, Flag.NONE, 8L, 9, null),
            snapshot(NOON, OrderStatus.PAID, Flag.NONE, 8L, 8, null),
            snapshot(NOON, OrderStatus.PAID, Flag.RAISED, 9L, 9, null),
            snapshot(NOON, OrderStatus.RECEIVED, Flag.NONE, 9L, 9, null),
            snapshot(NOON, OrderStatus.CONFIRMED, Flag.NONE, 9L, 9, NOON),
            snapshot(NOON, OrderStatus.CONFIRMED, Flag.NONE, 9L, 9, LATER),
            snapshot(NOON, OrderStatus.INVALID, Flag.NONE, 9L, 9, null),
            snapshot(LATER, OrderStatus.UNPAID, Flag.NONE, null, 9, null));

    assertThat(rising).isSortedAccordingTo(Snapshot.PRECEDENCE);
  }

  @Test
  void eachVersionOfARefundBeatsTheOneBeforeIt() {
    assertThat(
            List.of(
                new Refund("R", Refund.Status.OPEN, 9, NOON),
                new Refund("R", Refund.Status.FAILED, 9, NOON),
                new Refund("R", Refund.Status.SUCCEEDED, 1, NOON),
                new Refund("R", Refund.Status.SUCCEEDED, 2, NOON),
                new Refund("R", Refund.Status.OPEN, 0, LATER)))
        .isSortedAccordingTo(Refund.PRECEDENCE);
  }

  @Test
  void aPersonalTagFromAnyEventComesBeforeASharedOne() {
    Attribution merged =
        new Attribution(null, List.of("adzone:1"))
            .merge(new Attribution(null, List.of("special:9", "adzone:1")));

    assertThat(merged.tags()).containsExactly("special:9", "adzone:1");
  }

  private static Snapshot snapshot(
      Instant modified,
      OrderStatus status,
      Flag flag,
      Long commission,
      long paid,
      Instant confirmed) {
    return new Snapshot(status, flag, paid, commission, NOON, modified, confirmed, "P", ITEM, null);
  }

  /** Few values for each field, so that ties reach the last of them. */
  private static Facts randomEvent(Random random) {
    if (random.nextInt(3) == 0) {
      return Facts.of(
          KEY,
          new Refund(
              any(random, "R1", "R2", "R3"),
              any(random, Refund.Status.values()),
              random.nextInt(2),
              any(random, NOON, LATER)));
    }
    Snapshot snapshot =
        new Snapshot(
            any(random, OrderStatus.PAID, OrderStatus.CONFIRMED),
            mostly(random, Flag.NONE, Flag.RAISED),
            mostly(random, 1L, 2L),
            mostly(random, 1L, null),
            mostly(random, NOON, LATER),
            mostly(random, LATER, NOON),
            mostly(random, NOON, null),
            mostly(random, "P", "Q"),
            new Item(
                mostly(random, "1", null),
                mostly(random, "tea", "茶"),
                mostly(random, "7", null),
                mostly(random, "8", null)),
            mostly(random, "live", null));
    List<String> tags = mostly(random, List.of("tag" + random.nextInt(20)), List.of());
    return Facts.of(KEY, snapshot, new Attribution(any(random, null, 1L, 2L), tags));
  }

  private static <T> T mostly(Random random, T usual, T rare) {
    return random.nextInt(8) == 0 ? rare : usual;
  }

  @SafeVarargs
  private static <T> T any(Random random, T... values) {
    return values[random.nextInt(values.length)];
  }
}
