package io.rebate.core.order;

import static com.google.common.collect.Comparators.isInStrictOrder;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an order's events say of its owner. It is gathered from all of them, so an update that
 * leaves the owner out costs nobody a rebate, whichever arrives first.
 *
 * @param tags those that a binding may name, the most personal first
 */
public record Attribution(@Nullable Long userId, List<String> tags) {
  public static final Attribution NONE = new Attribution(null, List.of());

  private static final int MAX_TAGS = 8;
  private static final List<String> KINDS =
      List.of("special:", "relation:", "custom:", "sub:", "adzone:", "pid:", "position:");
  private static final Comparator<String> PERSONAL_FIRST =
      Comparator.comparingInt(Attribution::rank).thenComparing(Comparator.naturalOrder());

  /** The tag that a claim binds, so that every line of the purchase follows it. */
  public static String claimTag(String buyerNumber) {
    return "claim:" + buyerNumber;
  }

  Attribution merge(Attribution other) {
    if (equals(other) || other.equals(NONE)) {
      return this;
    }
    if (equals(NONE)
        && other.tags.size() <= MAX_TAGS
        && isInStrictOrder(other.tags, PERSONAL_FIRST)) {
      return other;
    }
    return new Attribution(
        Stream.of(userId, other.userId).filter(Objects::nonNull).min(Long::compare).orElse(null),
        Stream.concat(tags.stream(), other.tags.stream())
            .distinct()
            .sorted(PERSONAL_FIRST)
            .limit(MAX_TAGS)
            .toList());
  }

  private static int rank(String tag) {
    return KINDS.indexOf(tag.substring(0, tag.indexOf(':') + 1));
  }
}
