package io.rebate.bench.book;

import io.rebate.bench.BenchBooks;
import io.rebate.bench.Clients;
import io.rebate.bench.Lap;
import io.rebate.cli.stack.LocalStack;

/** One way to book a round's orders. */
interface Side {
  /** Work that is ready to start. */
  interface Run extends AutoCloseable {
    /** Returns when all is booked. */
    void go() throws Exception;

    @Override
    default void close() {}
  }

  /** Does what is not to be timed. */
  Run prepare(Round round) throws Exception;

  /** Books the round into empty tables, checks the balances, and returns orders per second. */
  default double measure(String label, Round round, LocalStack stack, BenchBooks books)
      throws Exception {
    try (Run run = prepare(round)) {
      books.empty();
      Clients.refillRedis(stack);
      System.gc();
      Lap lap = new Lap(stack);
      run.go();
      double rate = lap.finish(label, round.orders());
      books.check(round.balances());
      return rate;
    }
  }
}
