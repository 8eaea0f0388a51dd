package io.rebate.e2e.model;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Setup.Binding;
import io.rebate.cli.sale.Setup.Product;
import io.rebate.cli.sale.Setup.Rule;
import io.rebate.cli.sale.Setup.Rulebook;
import io.rebate.cli.sale.Source;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.Story.Outcome;
import io.rebate.cli.sale.Story.Refund;
import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The money rules written a second time, to judge the product by. It sees each order's whole story
 * at once, where the product sees shuffled payloads, and it imports nothing of the product.
 */
public final class Model {
  private final Setup setup;
  private final ListMultimap<Tag, Span> bindings = ArrayListMultimap.create();
  private final Map<Purchase, Long> claims = new HashMap<>();

  private record Tag(Source source, @Nullable String text) {}

  private record Purchase(Source source, String buyerNumber) {}

  /** A user has a tag for the orders created in this time, its end excluded. */
  private record Span(long userId, Instant from, Instant until) {}

  /** Who has an order, and through which tag if it named nobody. */
  record Holder(long userId, @Nullable String tag) {}

  public Model(Setup setup) {
    this.setup = setup;
    for (Binding b : setup.bindings()) {
      Instant from = Objects.requireNonNullElse(b.from(), Instant.MIN);
      bindings.put(new Tag(b.source(), b.tag()), new Span(b.userId(), from, Instant.MAX));
    }
  }

  /** A tag is unbound at a time, and bound to another user. Earlier orders stay where they were. */
  public void passOn(Source source, String tag, Instant at, long userId) {
    List<Span> spans = bindings.get(new Tag(source, tag));
    Span open = spans.removeLast();
    spans.add(new Span(open.userId(), open.from(), at));
    spans.add(new Span(userId, at, Instant.MAX));
  }

  /** The user gets each line of the purchase that nobody else has a right to. */
  public void claim(Source source, String buyerNumber, long userId) {
    claims.put(new Purchase(source, buyerNumber), userId);
  }

  /** Of every user in the setup, once all the stories are told. */
  public Map<Long, Balance> balances(Iterable<Story> stories, Instant now) {
    Map<Long, Balance> balances = new TreeMap<>();
    setup.users().forEach(user -> balances.put(user, Balance.ZERO));
    for (Story story : stories) {
      Verdict verdict = verdict(story, now);
      if (verdict.userId() != null) {
        balances.merge(verdict.userId(), verdict.balance(), Balance::plus);
      }
    }
    return balances;
  }

  public Verdict verdict(Story story, Instant now) {
    Holder holder = holder(story);
    return holder == null
        ? verdict(story, null, null, Cleared.NOTHING, now)
        : verdict(story, holder.userId(), rule(story, holder.userId()), Cleared.NOTHING, now);
  }

  Verdict verdict(
      Story story, @Nullable Long user, @Nullable Rule rule, Cleared cleared, Instant now) {
    Report report = LastWord.of(story.reports());
    List<Refund> refunds = LastWord.ofEach(story.refunds());
    boolean flagCounts = story.source() != Source.TAOBAO || refunds.isEmpty();
    boolean disputed =
        (report.flagged() && flagCounts && !cleared.covers(report))
            || refunds.stream().anyMatch(r -> r.outcome() == Outcome.OPEN && !cleared.covers(r));
    String status = report.stage().name().toLowerCase(Locale.ROOT);
    if (rule == null || report.stage() == Stage.UNPAID || report.stage() == Stage.INVALID) {
      return new Verdict(user, status, disputed, report.paidFen(), 0, null);
    }
    long rebate = commission(story, report, refunds) * rule.shareBps() / 10_000;
    if (rule.capFen() != null && rebate > rule.capFen()) {
      rebate = rule.capFen();
    }
    Instant releaseAt =
        report.confirmedAt() == null ? null : report.confirmedAt().plus(rule.hold());
    if (releaseAt != null
        && !releaseAt.isAfter(now)
        && !disputed
        && report.commissionFen() != null) {
      status = "settled";
    }
    return new Verdict(user, status, disputed, report.paidFen(), rebate, releaseAt);
  }

  private long commission(Story story, Report report, List<Refund> refunds) {
    long estimate =
        isListed(story) ? report.paidFen() * story.product().commissionBps() / 10_000 : 0;
    long refunded =
        refunds.stream()
            .filter(r -> r.outcome() == Outcome.SUCCEEDED)
            .mapToLong(Refund::commissionFen)
            .sum();
    return Math.max(0, Objects.requireNonNullElse(report.commissionFen(), estimate) - refunded);
  }

  /** Hands a tag's binding to another user. */
  void rebind(Source source, String tag, long userId) {
    bindings.get(new Tag(source, tag)).replaceAll(was -> new Span(userId, was.from(), was.until()));
  }

  @Nullable Holder holder(Story story) {
    if (story.namedUser() != null) {
      return new Holder(story.namedUser(), null);
    }
    Source source = story.source();
    String personal = story.member() == null ? null : source.personalTag(story.member());
    for (Tag tag :
        List.of(new Tag(source, personal), new Tag(source, source.channelTag(story.channel())))) {
      for (Span span : bindings.get(tag)) {
        if (!span.from().isAfter(story.createdAt()) && span.until().isAfter(story.createdAt())) {
          return new Holder(span.userId(), tag.text());
        }
      }
    }
    Long claimant = claims.get(new Purchase(source, story.buyerNumber()));
    return claimant == null ? null : new Holder(claimant, null);
  }

  Rule rule(Story story, long user) {
    Rulebook rulebook =
        setup.rulebooks().stream()
            .filter(version -> !version.effectiveFrom().isAfter(story.createdAt()))
            .reduce((older, newer) -> newer)
            .orElseThrow();
    return rule(story, user, rulebook);
  }

  Rule rule(Story story, long user, Rulebook rulebook) {
    return rulebook.rules().stream()
        .filter(rule ->
            rule.match().entrySet().stream()
                .allMatch(c -> holds(c.getKey(), c.getValue(), story, user, rulebook)))
        .findFirst()
        .orElseThrow();
  }

  private boolean holds(String field, String value, Story story, long user, Rulebook rulebook) {
    Product product = story.product();
    boolean known = story.described() || isListed(story);
    return switch (field) {
      case "network" -> value.equals(story.source().network());
      case "itemId" -> value.equals(product.id());
      case "shopId" -> known && value.equals(product.shopId());
      case "categoryId" -> known && value.equals(product.categoryId());
      case "channelGroup" ->
          rulebook.channelGroups().getOrDefault(value, List.of()).contains(story.channel());
      case "level" -> value.equals(setup.levels().get(user));
      case "from" -> !story.createdAt().isBefore(Instant.parse(value));
      case "until" -> story.createdAt().isBefore(Instant.parse(value));
      default -> throw new IllegalArgumentException("no rule matches on " + field);
    };
  }

  private boolean isListed(Story story) {
    return setup.catalogue().contains(story.product());
  }
}
