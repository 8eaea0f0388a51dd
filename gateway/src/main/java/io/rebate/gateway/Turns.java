package io.rebate.gateway;

import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jdbi.v3.core.ConnectionException;

/** Carries on stored work that goes in batches, one batch of each at a time. */
final class Turns {
  private Turns() {}

  /** One that keeps failing holds up no other: the failure is thrown when all have had a turn. */
  static void untilDone(Supplier<List<Long>> unfinished, LongConsumer advance) {
    for (List<Long> ids = unfinished.get();
        !ids.isEmpty() && !Thread.currentThread().isInterrupted();
        ids = unfinished.get()) {
      RuntimeException failure = null;
      for (long id : ids) {
        try {
          advance.accept(id);
        } catch (ConnectionException mysqlIsAway) {
          throw mysqlIsAway;
        } catch (RuntimeException e) {
          failure = e;
        }
      }
      if (failure != null) {
        throw failure;
      }
    }
  }
}
