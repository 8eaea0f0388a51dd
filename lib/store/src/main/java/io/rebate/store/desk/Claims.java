package io.rebate.store.desk;

import io.rebate.core.ChinaTime;
import io.rebate.core.money.Order;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.core.payout.Refusal;
import io.rebate.core.payout.RiskRules;
import io.rebate.core.rulebook.Risk;
import io.rebate.store.booking.Bindings;
import io.rebate.store.booking.OrderTable;
import io.rebate.store.booking.Transaction;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Gives a user a purchase that came with no owner, by binding the number that its buyer sees. */
public final class Claims {
  /** The answer to {@link #claim}. */
  public sealed interface Outcome {}

  /** Any line that was being booked meanwhile follows as {@code adoption} runs. */
  public record Won(List<OrderKey> lines, long adoption, boolean repeat) implements Outcome {}

  /** Its transaction must still commit, so that the attempt counts. */
  public record Refused(Refusal why) implements Outcome {}

  private Claims() {}

  /** Rivals queue on the lines' locks, so the second finds them owned. */
  public static Outcome claim(Transaction transaction, long userId, String network, String number) {
    Handle sql = transaction.sql();
    Risk risk = transaction.risk();
    if (Users.find(sql, userId).blocked()) {
      return new Refused(Refusal.USER_BLOCKED);
    }
    int attempts = lockAttempts(transaction, userId);
    String tag = Attribution.claimTag(number);
    boolean repeat =
        Bindings.current(sql, network, tag).filter(won -> won.userId() == userId).isPresent();
    if (!repeat) {
      Optional<Refusal> refusal = RiskRules.claim(attempts, risk);
      if (refusal.isPresent()) {
        return new Refused(refusal.get());
      }
      sql.execute("UPDATE claim_attempts SET attempts = attempts + 1 WHERE user_id = ?", userId);
    }
    List<OrderKey> lines = OrderSearch.linesOf(sql, network, number);
    if (lines.isEmpty()) {
      return new Refused(Refusal.NOT_FOUND);
    }
    // Booking locks the lines, and first gives them to a binding whose adoption is still under way.
    List<Facts> again = lines.stream().map(Facts::none).toList();
    transaction.book(again);
    if (!repeat
        && OrderTable.find(sql, lines).values().stream()
            .anyMatch(line -> ofAnother(line, userId))) {
      return new Refused(Refusal.ORDER_TAKEN);
    }
    if (!(Bindings.bind(transaction, network, tag, userId, null) instanceof Bindings.Bound bound)) {
      return new Refused(Refusal.ORDER_TAKEN);
    }
    transaction.book(again);
    return new Won(lines, bound.adoption(), repeat);
  }

  private static boolean ofAnother(Order line, long userId) {
    return line.owner() != null && line.owner().userId() != userId;
  }

  /** Today's attempts so far. One user's claims take turns on this row. */
  private static int lockAttempts(Transaction transaction, long userId) {
    Handle sql = transaction.sql();
    sql.execute(
        "INSERT INTO claim_attempts (user_id, day, attempts) VALUES (?, ?, 0) ON DUPLICATE KEY UPDATE"
            + " attempts = IF(day < VALUES(day), 0, attempts), day = GREATEST(day, VALUES(day))",
        userId,
        ChinaTime.day(transaction.now()).toString());
    return sql.select("SELECT attempts FROM claim_attempts WHERE user_id = ?", userId)
        .mapTo(int.class)
        .one();
  }
}
