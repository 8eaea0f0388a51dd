package io.rebate.bench.book;

import io.rebate.bench.BenchBooks;
import io.rebate.bench.Clients;
import io.rebate.bench.Lap;
import io.rebate.cli.stack.LocalStack;
import redis.clients.jedis.Jedis;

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
      refillRedis(stack);
      System.gc();
      Lap lap = new Lap(stack);
      run.go();
      double rate = lap.finish(label, round.orders());
      books.check(round.balances());
      return rate;
    }
  }

  /** The same other keys for every side: an empty Redis would answer deletes without looking. */
  private static void refillRedis(LocalStack stack) {
    try (Jedis redis = Clients.redis(stack)) {
      redis.flushAll();
      redis.eval("for i = 1, 100000 do redis.call('SET', 'other:' .. i, i) end");
    }
  }
}
