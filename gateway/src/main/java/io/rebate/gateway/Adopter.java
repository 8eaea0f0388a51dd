package io.rebate.gateway;

import io.rebate.store.booking.Adoptions;
import java.util.List;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;

/** Gives new bindings the orders that came before them. */
final class Adopter {
  private static final int PER_ROUND = 100;

  private final Desk desk;
  private final Adoptions adoptions;

  Adopter(Desk desk) {
    this.desk = desk;
    this.adoptions = new Adoptions(desk.books());
  }

  /** Books an adoption's next batch. */
  void advance(long adoption) {
    desk.announce(adoptions.advance(adoption));
  }

  /** Ends those that were too large for one batch, or cut off by a crash. They take turns. */
  void finishAll() {
    List<Long> unfinished;
    do {
      unfinished = adoptions.unfinished(PER_ROUND);
      RuntimeException failure = null;
      for (long adoption : unfinished) {
        try {
          advance(adoption);
        } catch (UnableToExecuteStatementException e) {
          // One that keeps failing must not hold up those after it.
          failure = e;
        }
      }
      if (failure != null) {
        throw failure;
      }
    } while (!unfinished.isEmpty() && !Thread.currentThread().isInterrupted());
  }
}
