package io.rebate.e2e.drill;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Holds each answer to the witness's history.
 *
 * <p>A change is dated when the witness has it in hand, which is after its commit. A read is dated
 * before it is sent. Both dates are from one monotonic clock, and a pause of the drill, of MySQL or
 * of a node can only bring them closer. So if they are over 2 s apart and the answer is older than
 * the change, and unmarked, the promise was broken. The price is the witness's delay: an answer
 * must be late by about 0.1 s more to be caught.
 *
 * <p>A reading must be judged only after a poll that began when its answer had come. Then all that
 * it can rightly show is in the history, and anything else is invented, marked or not.
 */
final class ReadJudge {
  static final Duration PROMISE = Duration.ofSeconds(2);

  /** Of each node. A read is telling if what it shows changed 2 to 4 s before it. */
  static final int LEAST_TELLING_READS = 25;

  private final Map<String, Map<String, Item>> views = new HashMap<>();
  private final Multiset<String> telling = HashMultiset.create();
  private final Multiset<String> tiers = HashMultiset.create();
  private final Set<String> tellingTiers = new HashSet<>();
  private final List<String> breaches = new ArrayList<>();
  private int marked;
  private int stale;
  private int invented;
  private long oldestNanos;

  private record Item(long position, NavigableMap<Long, Known> versions) {}

  private record Known(String value, long sinceNanos) {}

  void learn(Witness.Change change, long nowNanos) {
    views
        .computeIfAbsent(change.view(), view -> new HashMap<>())
        .computeIfAbsent(change.item(), item -> new Item(change.position(), new TreeMap<>()))
        .versions()
        .putIfAbsent(change.shown().version(), new Known(change.shown().value(), nowNanos));
  }

  void judge(Reading reading) {
    Map<String, Item> truth = views.getOrDefault(reading.view(), Map.of());
    reading
        .items()
        .forEach((name, shown) -> {
          Item item = truth.get(name);
          Known known = item == null ? null : item.versions().get(shown.version());
          if (known == null || !known.value().equals(shown.value())) {
            invented++;
            breaches.add(
                "%s invented %s in %s %s".formatted(reading.node(), shown, reading.view(), name));
          }
        });
    if (reading.marked()) {
      marked++;
    } else {
      tiers.add(reading.tier());
      judgeAge(reading, truth);
    }
  }

  Check verdict(List<String> nodes) {
    List<String> all = new ArrayList<>(breaches);
    for (String node : nodes) {
      if (telling.count(node) < LEAST_TELLING_READS) {
        all.add(
            "too little was judged: %s gave %d telling answers"
                .formatted(node, telling.count(node)));
      }
    }
    for (String tier : List.of("local", "redis")) {
      if (!tellingTiers.contains(tier)) {
        all.add("too little was judged: no telling answer came from the " + tier + " tier");
      }
    }
    return Check.of(
        "reads",
        all,
        "%,d unmarked (%,d cached, %,d telling), %,d marked; %d over 2 s old, %d invented; oldest %.2f s",
        tiers.size(),
        tiers.size() - tiers.count("mysql"),
        telling.size(),
        marked,
        stale,
        invented,
        Timeline.seconds(oldestNanos));
  }

  private void judgeAge(Reading reading, Map<String, Item> truth) {
    long ageNanos = 0;
    String missed = "";
    boolean isTelling = false;
    for (Map.Entry<String, Item> entry : truth.entrySet()) {
      Item item = entry.getValue();
      Reading.Shown shown = reading.items().get(entry.getKey());
      if (shown == null && item.position() <= reading.floor()) {
        continue;
      }
      Map.Entry<Long, Known> next =
          item.versions().higherEntry(shown == null ? 0 : shown.version());
      if (next != null && reading.sentNanos() - next.getValue().sinceNanos() > ageNanos) {
        ageNanos = reading.sentNanos() - next.getValue().sinceNanos();
        missed = (entry.getKey() + " version " + next.getKey()).strip();
      }
      isTelling = isTelling || changedJustBefore(item, reading.sentNanos() - PROMISE.toNanos());
    }
    if (isTelling) {
      telling.add(reading.node());
      tellingTiers.add(reading.tier());
    }
    oldestNanos = Math.max(oldestNanos, ageNanos);
    if (ageNanos > PROMISE.toNanos()) {
      stale++;
      breaches.add(
          String.format(
              Locale.ROOT,
              "%s answered %s from %s without %s, %.2f s after its commit",
              reading.node(),
              reading.view(),
              reading.tier(),
              missed,
              Timeline.seconds(ageNanos)));
    }
  }

  private static boolean changedJustBefore(Item item, long nanos) {
    for (Known known : item.versions().descendingMap().values()) {
      if (nanos - known.sinceNanos() > 0) {
        return nanos - known.sinceNanos() < PROMISE.toNanos();
      }
    }
    return false;
  }
}
