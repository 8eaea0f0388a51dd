package io.rebate.core.order;

import com.google.common.collect.Comparators;
import com.google.common.collect.Ordering;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one order. An event is the smallest such thing: one snapshot or one refund.
 * {@link #merge} is commutative, associative and idempotent, which is why repeats and disorder
 * can't change a result.
 *
 * @param snapshot null while only refunds have arrived
 * @param refunds the winning version of each, sorted by id
 */
public record Facts(
    OrderKey key, @Nullable Snapshot snapshot, Attribution attribution, List<Refund> refunds) {

  public static Facts of(OrderKey key, Snapshot snapshot, Attribution attribution) {
    return new Facts(key, snapshot, attribution, List.of());
  }

  public static Facts of(OrderKey key, Refund refund) {
    return new Facts(key, null, Attribution.NONE, List.of(refund));
  }

  /** Nothing new: booking this has the order looked at again. */
  public static Facts none(OrderKey key) {
    return new Facts(key, null, Attribution.NONE, List.of());
  }

  /** Each order's events merged, in key order. It takes one pass over events that come sorted. */
  public static List<Facts> byOrder(Iterable<Facts> events) {
    List<Facts> merged = new ArrayList<>();
    for (Facts event : Ordering.from(Comparator.comparing(Facts::key)).sortedCopy(events)) {
      boolean sameOrder = !merged.isEmpty() && merged.getLast().key().equals(event.key());
      merged.add(sameOrder ? merged.removeLast().merge(event) : event);
    }
    return merged;
  }

  public Facts merge(Facts other) {
    return new Facts(
        key,
        winner(snapshot, other.snapshot),
        attribution.merge(other.attribution),
        winners(refunds, other.refunds));
  }

  /** The newest modification, of the order or of a refund. */
  public Instant lastNews() {
    Instant own = snapshot == null ? Instant.EPOCH : snapshot.modifiedAt();
    return refunds.stream().map(Refund::modifiedAt).reduce(own, Comparators::max);
  }

  private static @Nullable Snapshot winner(@Nullable Snapshot a, @Nullable Snapshot b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    return Snapshot.PRECEDENCE.compare(a, b) >= 0 ? a : b;
  }

  private static List<Refund> winners(List<Refund> a, List<Refund> b) {
    if (a.isEmpty() || b.isEmpty()) {
      return a.isEmpty() ? b : a;
    }
    Map<String, Refund> byId = new TreeMap<>();
    a.forEach(refund -> byId.put(refund.id(), refund));
    b.forEach(refund -> byId.merge(refund.id(), refund, BinaryOperator.maxBy(Refund.PRECEDENCE)));
    return List.copyOf(byId.values());
  }
}
