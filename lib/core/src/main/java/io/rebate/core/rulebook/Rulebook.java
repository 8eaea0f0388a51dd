package io.rebate.core.rulebook;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rebate.core.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * The document that an operator publishes. The first rule that matches an order gives its terms.
 *
 * @param channelGroups the channels in each named group; a channel may be in several
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Rulebook(
    List<Rule> rules,
    @JsonDeserialize(contentUsing = Channels.class)
        @Nullable Map<String, List<String>> channelGroups,
    @Nullable Risk risk) {
  public static final int MAX_RULES = 200_000;

  public Rulebook {
    checkArgument(rules != null && !rules.isEmpty(), "rules must hold at least one rule");
    checkArgument(rules.size() <= MAX_RULES, "there are over %s rules", MAX_RULES);
    Map<String, List<String>> groups = channelGroups == null ? Map.of() : channelGroups;

    Set<String> ids = new HashSet<>();
    for (int i = 0; i < rules.size(); i++) {
      Rule rule = rules.get(i);
      checkArgument(rule != null, "rules[%s] is null", i);
      checkArgument(ids.add(rule.id()), "rules[%s]: the id %s is used twice", i, rule.id());
      String group = rule.matchOrAny().channelGroup();
      checkArgument(
          group == null || groups.containsKey(group),
          "rules[%s].match.channelGroup: %s is not in channelGroups",
          i,
          group);
    }
    checkArgument(
        rules.getLast().matchOrAny().equals(Match.ANY), "the last rule must match everything");
  }

  public Rulebook withRisk(@Nullable Risk other) {
    return new Rulebook(rules, channelGroups, other);
  }

  /** The number of rules and channels, which its memory grows with. */
  public int size() {
    return rules.size()
        + (channelGroups == null ? 0 : channelGroups.values().stream().mapToInt(List::size).sum());
  }

  /** Reads and checks a document, or throws {@link io.rebate.core.InvalidJson}. */
  public static Rulebook read(byte[] json) {
    return Json.read(json, Rulebook.class);
  }
}
