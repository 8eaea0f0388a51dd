package io.rebate.store.booking;

import com.google.common.base.Throwables;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.rebate.core.order.Facts;
import io.rebate.store.Locking;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which anything about money changes: a {@link Transaction} that writes orders,
 * entries, accounts, the day's totals and its own invalidation, all or nothing. Thread-safe.
 *
 * <p>It runs at READ COMMITTED, and locks orders, then accounts, then totals, each in key order. A
 * row that is missing locks nothing, so two transactions can race to insert it; the loser, like the
 * victim of a deadlock, runs again from the start. A lost connection is not retried here, because
 * the commit may have happened: the caller repeats its request, and a repeat posts nothing.
 */
public final class Books {
  /** Events. A larger transaction is no faster, and holds its locks longer. */
  public static final int LARGEST_BATCH = 10_000;

  private static final int DUPLICATE_KEY = 1062;
  private static final int DEADLOCK = 1213;
  private static final Set<Integer> RACES = Set.of(DUPLICATE_KEY, DEADLOCK);

  private static final FailsafeExecutor<Object> AGAIN_AFTER_A_RACE =
      Failsafe.with(
          RetryPolicy.builder()
              .handleIf(Books::lostARace)
              .withBackoff(Duration.ofMillis(2), Duration.ofMillis(250))
              .withJitter(0.5)
              .withMaxAttempts(30)
              .build());

  private final Jdbi jdbi;
  private final Rulebooks rulebooks = new Rulebooks();

  /**
   * The outcome of a transaction.
   *
   * @param invalidation as it is in the outbox, and to be sent to Kafka; null if no view changed
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  public record Committed<T>(T result, byte @Nullable [] invalidation) {}

  public Books(Jdbi jdbi) {
    this.jdbi = jdbi;
  }

  /** {@code work} may run more than once, so it must have no effect outside the transaction. */
  public <T> Committed<T> transact(Function<Transaction, T> work) {
    return AGAIN_AFTER_A_RACE.get(() ->
        Locking.inTransaction(
            jdbi,
            sql -> {
              Transaction transaction = new Transaction(sql, rulebooks);
              T result = work.apply(transaction);
              return new Committed<>(result, transaction.finish());
            }));
  }

  /** Books events, in any order and with any repeats. The result is how many orders changed. */
  public Committed<Integer> book(Collection<Facts> events) {
    return transact(transaction -> transaction.book(events).size());
  }

  /**
   * The same, but spares the look-ups of {@code known} bindings, and of the orders whose events are
   * {@code likelyNew}. A wrong guess is a duplicate key, and the second run makes none.
   */
  public Committed<Integer> book(List<Facts> likelyNew, List<Facts> others, KnownBindings known) {
    AtomicBoolean guessed = new AtomicBoolean();
    return transact(transaction -> {
      if (!guessed.getAndSet(true)) {
        return transaction.book(likelyNew, others, known::holders).size();
      }
      List<Facts> all = Stream.concat(likelyNew.stream(), others.stream()).toList();
      return transaction.book(List.of(), all, known::holders).size();
    });
  }

  public Rulebooks rulebooks() {
    return rulebooks;
  }

  Jdbi jdbi() {
    return jdbi;
  }

  private static boolean lostARace(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause ->
            cause instanceof UnownedOrders.BoundMeanwhile
                || (cause instanceof SQLException sql && RACES.contains(sql.getErrorCode())));
  }
}
