package io.rebate.bench.settle;

import io.rebate.bench.Clients;
import io.rebate.cli.stack.LocalStack;
import io.rebate.store.sql.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jdbi.v3.core.Jdbi;
import redis.clients.jedis.Jedis;

/**
 * The usual settlement, kept lean: one scan for what is due, then a transaction per order and a
 * delete from the cache. It reads no row twice, and writes no running balance, totals or outbox.
 */
final class ReleaseEach {
  private record Due(String orderId, long userId, long rebateFen) {}

  private ReleaseEach() {}

  static void all(LocalStack stack, Jdbi jdbi, int threadCount)
      throws InterruptedException, ExecutionException {
    Queue<Due> due = new ConcurrentLinkedQueue<>();
    jdbi.useHandle(
        sql ->
            sql.select(
                    "SELECT order_id, user_id, rebate_fen FROM orders WHERE due_at <= ?",
                    System.currentTimeMillis())
                .map(
                    Row.as(
                        row ->
                            new Due(
                                row.text("order_id"),
                                row.number("user_id"),
                                row.number("rebate_fen"))))
                .forEach(due::add));
    Callable<Boolean> worker = () -> drain(stack, due);
    ExecutorService threads = Executors.newFixedThreadPool(threadCount);
    try {
      for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(threadCount, worker))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static boolean drain(LocalStack stack, Queue<Due> queue) throws SQLException {
    try (Jedis redis = Clients.redis(stack);
        Connection mysql = Clients.mysql(stack);
        PreparedStatement settle =
            mysql.prepareStatement(
                "UPDATE orders SET settled = TRUE, due_at = NULL, version = version + 1"
                    + " WHERE network = 'taobao' AND order_id = ? AND NOT settled");
        PreparedStatement credit =
            mysql.prepareStatement(
                "UPDATE accounts SET pending_fen = pending_fen - ?,"
                    + " available_fen = available_fen + ?, version = version + 1 WHERE user_id = ?");
        PreparedStatement enter =
            mysql.prepareStatement(
                """
                INSERT INTO ledger (user_id, kind, from_account, to_account, amount_fen,
                  available_after_fen, network, order_id, booked_at)
                VALUES (?, 'rebate', 'platform', 'available', ?, 0, 'taobao', ?, 0)
                """)) {
      for (Due due = queue.poll(); due != null; due = queue.poll()) {
        if (Clients.update(settle, due.orderId()) == 1) {
          Clients.update(credit, due.rebateFen(), due.rebateFen(), due.userId());
          Clients.update(enter, due.userId(), due.rebateFen(), due.orderId());
        }
        mysql.commit();
        redis.del("order:" + due.orderId(), "balance:" + due.userId(), "orders:" + due.userId());
      }
    }
    return true;
  }
}
