package io.rebate.e2e.model;

import static java.util.Objects.requireNonNull;

import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Setup.Rule;
import io.rebate.cli.sale.Setup.Rulebook;
import io.rebate.cli.sale.Source;
import io.rebate.cli.sale.Story;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Model} with an operator: it is told what the networks and the operator do, in turn. It
 * keeps no ledger. A balance is what all of a user's orders are worth now, plus what was brought in
 * or given, less what was brought in for orders. A pause changes only when money arrives, so these
 * are the balances once it has ended, and an upper bound on available until then.
 */
public final class History {
  private final Setup setup;
  private final Model model;
  private final Instant cutover;
  private final Map<String, Case> cases = new HashMap<>();
  private final Map<Long, Long> apartFromOrders = new HashMap<>();

  private static final class Case {
    Story story;
    @Nullable Long user;
    @Nullable String tag;
    @Nullable Rule rule;
    Cleared cleared = Cleared.NOTHING;
    boolean admitted;

    Case(Story story) {
      this.story = story;
    }
  }

  /** With no import, the cutover is the epoch. */
  public History(Setup setup, Instant cutover) {
    this.setup = setup;
    this.model = new Model(setup);
    this.cutover = cutover;
  }

  /** All that its network has said of an order so far: at least one report. */
  public void hear(Story story) {
    Case order = cases.computeIfAbsent(name(story), name -> new Case(story));
    order.story = story;
    Model.Holder holder = order.user == null ? model.holder(story) : null;
    if (holder != null) {
      order.user = holder.userId();
      order.tag = holder.tag();
      order.rule = model.rule(story, holder.userId());
    }
  }

  public void imported(Story story, long user, Rule terms, long creditedFen) {
    Case order = cases.computeIfAbsent(name(story), name -> new Case(story));
    order.user = user;
    order.tag = null;
    order.rule = terms;
    order.admitted = true;
    give(user, -creditedFen);
  }

  /** An opening balance or an adjustment. */
  public void give(long user, long fen) {
    apartFromOrders.merge(user, fen, Long::sum);
  }

  /** The orders created in a span; only those of one rule, if it is named. */
  public void reprice(@Nullable String ruleId, Instant from, Instant until, Rulebook rulebook) {
    for (Case order : createdIn(from, until)) {
      if (order.user != null
          && order.rule != null
          && (ruleId == null || ruleId.equals(order.rule.id()))) {
        order.rule = model.rule(order.story, order.user, rulebook);
      }
    }
  }

  public void reassign(Story story, long user) {
    Case order = find(story);
    if (order.user == null) {
      order.rule = model.rule(order.story, user);
    } else if (order.user != user) {
      order.tag = null;
    }
    order.user = user;
  }

  public void reassign(Source source, String tag, long user) {
    model.rebind(source, tag, user);
    for (Case order : cases.values()) {
      if (order.story.source() == source && tag.equals(order.tag)) {
        order.user = user;
      }
    }
  }

  public void release(Instant from, Instant until) {
    createdIn(from, until).forEach(order -> order.admitted = true);
  }

  public void clearDispute(Story story) {
    Case order = find(story);
    order.cleared = new Cleared(order.story.reports(), order.story.refunds());
  }

  public Verdict verdict(Story story, Instant now) {
    Case order = find(story);
    Verdict verdict = model.verdict(order.story, order.user, order.rule, order.cleared, now);
    if (order.admitted || !story.createdAt().isBefore(cutover) || verdict.rebateFen() == 0) {
      return verdict;
    }
    String stage = LastWord.of(order.story.reports()).stage().name().toLowerCase(Locale.ROOT);
    return new Verdict(order.user, stage, verdict.disputed(), verdict.paidFen(), 0, null);
  }

  /** Of every user in the setup. */
  public Map<Long, Balance> balances(Instant now) {
    Map<Long, Balance> balances = new TreeMap<>();
    for (long user : setup.users()) {
      balances.put(user, new Balance(0, apartFromOrders.getOrDefault(user, 0L)));
    }
    for (Case order : cases.values()) {
      if (order.user != null) {
        balances.merge(order.user, verdict(order.story, now).balance(), Balance::plus);
      }
    }
    return balances;
  }

  private List<Case> createdIn(Instant from, Instant until) {
    return cases.values().stream()
        .filter(o -> !o.story.createdAt().isBefore(from) && o.story.createdAt().isBefore(until))
        .toList();
  }

  private Case find(Story story) {
    return requireNonNull(cases.get(name(story)), "an order that was never heard of");
  }

  private static String name(Story story) {
    return story.source() + " " + story.orderId();
  }
}
