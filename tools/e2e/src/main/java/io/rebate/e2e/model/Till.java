package io.rebate.e2e.model;

import static java.util.Objects.requireNonNull;

import io.rebate.cli.sale.Story;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Withdrawals and claims written a second time, within one day. Each call says what the product
 * must answer: {@link #OK}, or the refusal's code. It keeps no ledger, only each withdrawal's
 * status.
 */
public final class Till {
  public static final String OK = "ok";

  /** Each step's statuses before it, and last the one after it. */
  private static final Map<String, List<String>> STEPS =
      Map.of(
          "approve", List.of("requested", "approved"),
          "reject", List.of("requested", "approved", "rejected"),
          "pay", List.of("approved", "paying"),
          "paid", List.of("paying", "paid"),
          "failed", List.of("paying", "failed"),
          "returned", List.of("paid", "returned"));

  private final Model model;
  private final Risk risk;
  private final Instant now;
  private final Map<String, Story> stories = new HashMap<>();
  private final Map<String, Long> claimants = new HashMap<>();
  private final Map<Long, Integer> attempts = new HashMap<>();
  private final Map<Slip, Long> amounts = new HashMap<>();
  private final Map<Slip, String> statuses = new HashMap<>();
  private final Set<Long> blocked = new HashSet<>();

  /** As the rulebook writes it. */
  public record Risk(long minWithdrawalFen, long dailyWithdrawalLimitFen, int claimsPerDay) {}

  /** Names a withdrawal by its user and idempotency key. */
  public record Slip(long user, String key) {}

  /** All of a user's money. */
  public record Purse(long pendingFen, long availableFen, long frozenFen, long withdrawnFen) {}

  public Till(Model model, Risk risk, Instant now) {
    this.model = model;
    this.risk = risk;
    this.now = now;
  }

  /** All that its network has said of an order so far. */
  public void hear(Story story) {
    stories.put(story.orderId(), story);
  }

  public void block(long user, boolean isBlocked) {
    blocked.remove(user);
    if (isBlocked) {
      blocked.add(user);
    }
  }

  public String claim(long user, String orderId) {
    if (blocked.contains(user)) {
      return "user_blocked";
    }
    if (Objects.equals(claimants.get(orderId), user)) {
      return OK;
    }
    if (attempts.merge(user, 1, Integer::sum) > risk.claimsPerDay()) {
      return "too_many_claims";
    }
    Story story = stories.get(orderId);
    if (story == null) {
      return "not_found";
    }
    Long owner = verdict(story).userId();
    if (owner != null && owner != user) {
      return "order_taken";
    }
    claimants.put(orderId, user);
    model.claim(story.source(), story.buyerNumber(), user);
    return OK;
  }

  public String request(Slip slip, long fen) {
    Long earlier = amounts.get(slip);
    if (earlier != null) {
      return earlier == fen ? OK : "idempotency_key_reused";
    }
    Purse purse = purse(slip.user());
    String bar = bar(slip.user());
    if (!bar.equals(OK)) {
      return bar;
    }
    if (fen < risk.minWithdrawalFen()) {
      return "below_minimum";
    }
    if (fen > purse.availableFen()) {
      return "insufficient_funds";
    }
    if (fen + purse.frozenFen() + purse.withdrawnFen() > risk.dailyWithdrawalLimitFen()) {
      return "daily_limit_exceeded";
    }
    amounts.put(slip, fen);
    statuses.put(slip, "requested");
    return OK;
  }

  public String step(Slip slip, String step) {
    List<String> path = requireNonNull(STEPS.get(step));
    String answer = path.contains(status(slip)) ? OK : "wrong_status";
    if (step.equals("pay")) {
      answer = status(slip).equals("approved") ? bar(slip.user()) : "wrong_status";
    }
    if (answer.equals(OK)) {
      statuses.put(slip, path.getLast());
    }
    return answer;
  }

  public String status(Slip slip) {
    return requireNonNull(statuses.get(slip));
  }

  public Verdict verdict(Story story) {
    return model.verdict(story, now);
  }

  public Purse purse(long user) {
    Balance earned =
        stories.values().stream()
            .map(this::verdict)
            .filter(verdict -> Objects.equals(verdict.userId(), user))
            .map(Verdict::balance)
            .reduce(Balance.ZERO, Balance::plus);
    long frozen = sum(user, Set.of("requested", "approved", "paying"));
    long paid = sum(user, Set.of("paid"));
    return new Purse(earned.pendingFen(), earned.availableFen() - frozen - paid, frozen, paid);
  }

  private String bar(long user) {
    return blocked.contains(user)
        ? "user_blocked"
        : purse(user).availableFen() < 0 ? "in_debt" : OK;
  }

  private long sum(long user, Set<String> among) {
    return amounts.entrySet().stream()
        .filter(slip -> slip.getKey().user() == user && among.contains(status(slip.getKey())))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
