package io.rebate.e2e.drill;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Each withdrawal stands as the gateway said, and none took money that was not there. */
final class PayoutJudge {
  /** The status of a request that left nothing behind. */
  static final String NONE = "none";

  /** A request, with each status that its answers allow. */
  record Slip(long user, long fen, Set<String> statuses) {}

  /** A withdrawal in the books. */
  record Made(String key, long user, long fen, String status) {
    long frozenFen() {
      return Set.of("requested", "approved", "paying").contains(status) ? fen : 0;
    }

    long withdrawnFen() {
      return status.equals("paid") ? fen : 0;
    }
  }

  private PayoutJudge() {}

  /** The slips are by idempotency key, and each user's ledger is oldest first. */
  static Check judge(Map<String, Slip> slips, List<Made> made, Map<Long, List<JsonNode>> ledgers) {
    List<String> breaches = new ArrayList<>();
    Map<String, Slip> unmatched = new HashMap<>(slips);
    for (Made withdrawal : made) {
      Slip slip = unmatched.remove(withdrawal.key());
      if (slip == null
          || slip.user() != withdrawal.user()
          || slip.fen() != withdrawal.fen()
          || !slip.statuses().contains(withdrawal.status())) {
        breaches.add(withdrawal + " was answered as " + slip);
      }
    }
    unmatched.forEach((key, slip) -> {
      if (!slip.statuses().contains(NONE)) {
        breaches.add(key + " is lost: " + slip);
      }
    });
    int before = breaches.size();
    ledgers.forEach((user, entries) -> findOverdrafts(user, entries, breaches));
    int overdrafts = breaches.size() - before;
    if (made.isEmpty()) {
      breaches.add("no withdrawal was made");
    }
    return Check.of(
        "withdrawals",
        breaches,
        "%,d made, %,d refused, %d overdrew",
        made.size(),
        unmatched.size(),
        overdrafts);
  }

  /** Adds the entries up itself, and does not trust their running total. */
  private static void findOverdrafts(long user, List<JsonNode> entries, List<String> breaches) {
    long available = 0;
    for (JsonNode entry : entries) {
      long fen = entry.required("amountFen").asLong();
      String to = entry.required("to").asString();
      if (to.equals("available")) {
        available += fen;
      } else if (entry.required("from").asString().equals("available")) {
        available -= fen;
        if (to.equals("frozen") && available < 0) {
          breaches.add(
              "user %d overdrew by %d fen in entry %s"
                  .formatted(user, -available, entry.path("id").asString()));
        }
      }
    }
  }
}
