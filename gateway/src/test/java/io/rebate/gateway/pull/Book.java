package io.rebate.gateway.pull;

import static java.util.Comparator.comparingLong;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** What a stand-in network truly holds. Times are epoch seconds. */
final class Book {
  static final int LAST_STAGE = 2;

  /** An order that is paid, confirmed and then invalid, or a refund that goes its three steps. */
  record Entry(int number, long created, long updated, int stage) {
    long fen() {
      return 100L * (stage + 1) + number % 97;
    }

    long time(boolean byUpdate) {
      return byUpdate ? updated : created;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final NavigableSet<Entry> updates =
      new TreeSet<>(comparingLong(Entry::updated).thenComparingInt(Entry::number));
  private final NavigableSet<Entry> creations =
      new TreeSet<>(comparingLong(Entry::created).thenComparingInt(Entry::number));

  static long now() {
    return Instant.now().getEpochSecond();
  }

  synchronized Entry add(long created, long updated) {
    var entry = new Entry(entries.size(), created, updated, 0);
    entries.add(entry);
    updates.add(entry);
    creations.add(entry);
    return entry;
  }

  /** Takes an entry to its next stage, and so out of its window and into the present. */
  synchronized void update(int number) {
    Entry old = entries.get(number);
    if (old.stage() < LAST_STAGE) {
      var entry = new Entry(number, old.created(), now(), old.stage() + 1);
      entries.set(number, entry);
      for (NavigableSet<Entry> index : List.of(updates, creations)) {
        index.remove(old);
        index.add(entry);
      }
    }
  }

  /** Newest first, with both ends. */
  synchronized List<Entry> between(long from, long to, boolean byUpdate) {
    if (to < from) {
      return List.of();
    }
    var first = new Entry(-1, from, from, 0);
    var last = new Entry(Integer.MAX_VALUE, to, to, 0);
    return List.copyOf(
        (byUpdate ? updates : creations).subSet(first, true, last, true).descendingSet());
  }

  synchronized List<Entry> all() {
    return List.copyOf(entries);
  }

  synchronized int size() {
    return entries.size();
  }
}
