package io.rebate.e2e.drill;

import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Story;
import io.rebate.e2e.model.Balance;
import io.rebate.e2e.model.Model;
import io.rebate.e2e.model.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that Rebate has been told and has acknowledged, and what the model makes of it. */
final class Expected {
  /** Users from here on are the drill's own, and in no sale. */
  static final long FIRST_STAND_IN = 9_000_000_000_000_000L;

  private final Model model;
  private final List<Story> stories;
  private final Map<Long, Long> gifts = new HashMap<>();
  private long standIns;

  Expected(Sale sale) {
    model = new Model(sale.setup());
    stories = new ArrayList<>(sale.stories());
  }

  /** A user of whom no cache has heard. */
  synchronized long newUser() {
    return FIRST_STAND_IN + standIns++;
  }

  synchronized void add(List<Story> more) {
    stories.addAll(more);
  }

  synchronized void give(long user, long fen) {
    gifts.merge(user, fen, Long::sum);
  }

  synchronized void claim(Story line, long user) {
    model.claim(line.source(), line.buyerNumber(), user);
  }

  synchronized void passOn(Setup.Binding binding, Instant at, long user) {
    model.passOn(binding.source(), binding.tag(), at, user);
  }

  synchronized List<Story> stories() {
    return List.copyOf(stories);
  }

  synchronized Verdict verdict(Story story, Instant now) {
    return model.verdict(story, now);
  }

  /** Before withdrawals. */
  synchronized Map<Long, Balance> earned(Instant now) {
    Map<Long, Balance> balances = model.balances(stories, now);
    gifts.forEach((user, fen) -> balances.merge(user, new Balance(0, fen), Balance::plus));
    return balances;
  }
}
