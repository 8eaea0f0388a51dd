package io.rebate.core.rulebook;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import io.rebate.core.money.Terms;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a purchase's first matching rule in one version of the rulebook, in a time that does not
 * grow with the number of rules: one look-up for each combination of fields that the rules use.
 */
public final class RuleIndex {
  private final long version;
  private final Rulebook rulebook;
  private final ListMultimap<String, String> groupsByChannel = ArrayListMultimap.create();

  /** For each set of values that rules ask for, the position of the first such rule at any time. */
  private final Map<Values, RangeMap<Instant, Integer>> firstRules = new HashMap<>();

  private final Set<Fields> combinations = new HashSet<>();
  private final boolean usesLevels;
  private final boolean usesShopsOrCategories;

  private record Values(
      @Nullable String network,
      @Nullable String itemId,
      @Nullable String shopId,
      @Nullable String categoryId,
      @Nullable String group,
      @Nullable String level) {}

  private record Fields(
      boolean network, boolean item, boolean shop, boolean category, boolean group, boolean level) {

    Values of(Purchase purchase, @Nullable String channelGroup) {
      return new Values(
          network ? purchase.network() : null,
          item ? purchase.item().id() : null,
          shop ? purchase.item().shopId() : null,
          category ? purchase.item().categoryId() : null,
          channelGroup,
          level ? purchase.level() : null);
    }
  }

  public RuleIndex(long version, Rulebook rulebook) {
    this.version = version;
    this.rulebook = rulebook;
    if (rulebook.channelGroups() != null) {
      rulebook
          .channelGroups()
          .forEach((group, channels) -> channels.forEach(c -> groupsByChannel.put(c, group)));
    }
    // Last to first, so that an earlier rule overwrites a later one where their times overlap.
    for (int position = rulebook.rules().size() - 1; position >= 0; position--) {
      Match m = rulebook.rules().get(position).matchOrAny();
      Values values =
          new Values(
              m.network(), m.itemId(), m.shopId(), m.categoryId(), m.channelGroup(), m.level());
      firstRules.computeIfAbsent(values, _ -> TreeRangeMap.create()).put(m.span(), position);
      combinations.add(
          new Fields(
              m.network() != null,
              m.itemId() != null,
              m.shopId() != null,
              m.categoryId() != null,
              m.channelGroup() != null,
              m.level() != null));
    }
    usesLevels = combinations.stream().anyMatch(Fields::level);
    usesShopsOrCategories = combinations.stream().anyMatch(f -> f.shop() || f.category());
  }

  public long version() {
    return version;
  }

  public Rulebook rulebook() {
    return rulebook;
  }

  /** Whether a user's level can change the terms. */
  public boolean usesLevels() {
    return usesLevels;
  }

  /** Whether an item's shop or category can change the terms. */
  public boolean usesShopsOrCategories() {
    return usesShopsOrCategories;
  }

  public Terms terms(Purchase purchase) {
    int first = rulebook.rules().size() - 1;
    for (Fields fields : combinations) {
      if (!fields.group()) {
        first = Math.min(first, firstRule(fields.of(purchase, null), purchase.at()));
      } else if (purchase.channel() != null) {
        for (String group : groupsByChannel.get(purchase.channel())) {
          first = Math.min(first, firstRule(fields.of(purchase, group), purchase.at()));
        }
      }
    }
    return rulebook.rules().get(first).terms(version);
  }

  private int firstRule(Values values, Instant at) {
    RangeMap<Instant, Integer> byTime = firstRules.get(values);
    Integer position = byTime == null ? null : byTime.get(at);
    return position == null ? Integer.MAX_VALUE : position;
  }
}
