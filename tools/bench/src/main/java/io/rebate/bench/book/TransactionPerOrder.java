package io.rebate.bench.book;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Clients;
import io.rebate.cli.stack.LocalStack;
import io.rebate.core.ChinaTime;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Snapshot;
import io.rebate.service.Kafka;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/**
 * The usual design, kept lean: a Redis idempotency key, one transaction per order, then a delete
 * from the cache. It has Rebate's parser and tables, server-side prepared statements, a connection
 * per thread and one fixed rule, and it writes no totals and no outbox.
 */
final class TransactionPerOrder implements AutoCloseable {
  private static final SetParams ONCE_A_DAY = SetParams.setParams().nx().ex(86_400);
  private static final int SHARE_BPS = 6000;

  private final Consumer<byte[], byte[]> consumer;
  private final ExecutorService threads;
  private final List<Worker> workers = new ArrayList<>();

  TransactionPerOrder(LocalStack stack, int threadCount, Map<TopicPartition, Long> start)
      throws SQLException {
    consumer =
        new Kafka(stack.settings().kafka())
            .consumer("baseline", Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5000));
    consumer.assign(start.keySet());
    start.forEach(consumer::seek);
    threads = Executors.newFixedThreadPool(threadCount);
    for (int i = 0; i < threadCount; i++) {
      workers.add(new Worker(stack));
    }
    workers.get(0).redis.flushAll();
  }

  /** Returns when this many records are done. The threads share each poll's records. */
  void consume(int records) throws InterruptedException, ExecutionException {
    for (int done = 0; done < records; ) {
      Queue<ConsumerRecord<byte[], byte[]>> polled = new ConcurrentLinkedQueue<>();
      consumer.poll(Duration.ofSeconds(1)).forEach(polled::add);
      done += polled.size();
      List<Callable<Boolean>> shifts = Lists.transform(workers, w -> () -> w.drain(polled));
      for (Future<Boolean> shift : threads.invokeAll(shifts)) {
        shift.get();
      }
    }
  }

  @Override
  public void close() throws SQLException {
    threads.shutdown();
    consumer.close();
    for (Worker worker : workers) {
      worker.redis.close();
      worker.mysql.close();
    }
  }

  private static final class Worker {
    final Jedis redis;
    final Connection mysql;
    final PreparedStatement findUser;
    final PreparedStatement insertOrder;
    final PreparedStatement addPending;

    Worker(LocalStack stack) throws SQLException {
      redis = Clients.redis(stack);
      mysql = Clients.mysql(stack);
      findUser =
          mysql.prepareStatement(
              "SELECT user_id FROM bindings WHERE network = 'taobao' AND tag = ?");
      insertOrder =
          mysql.prepareStatement(
              """
              INSERT INTO orders (network, order_id, status, paid_fen, created_at, modified_at,
                buyer_number, item_id, title, user_id, commission_fen, rebate_fen, version)
              VALUES ('taobao', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1)
              """);
      addPending =
          mysql.prepareStatement(
              """
              INSERT INTO accounts (user_id, pending_fen, available_fen, frozen_fen, withdrawn_fen, version)
              VALUES (?, ?, 0, 0, 0, 1)
              ON DUPLICATE KEY UPDATE pending_fen = pending_fen + ?, version = version + 1
              """);
    }

    boolean drain(Queue<ConsumerRecord<byte[], byte[]>> records) throws SQLException {
      for (var record = records.poll(); record != null; record = records.poll()) {
        book(BenchBooks.event(record.value()));
      }
      return true;
    }

    private void book(Facts event) throws SQLException {
      String id = event.key().orderId();
      Snapshot order = requireNonNull(event.snapshot());
      String seen = "seen:" + id + ":" + order.status() + ":" + order.modifiedAt().getEpochSecond();
      if (redis.set(seen, "1", ONCE_A_DAY) == null) {
        return;
      }
      long user = userOf(event.attribution().tags().get(0));
      long commission = requireNonNull(order.commissionFen());
      long rebate = commission * SHARE_BPS / 10_000;
      Clients.update(
          insertOrder,
          id,
          order.status().name().toLowerCase(Locale.ROOT),
          order.paidFen(),
          order.createdAt().toEpochMilli(),
          order.modifiedAt().toEpochMilli(),
          order.buyerNumber(),
          requireNonNull(order.item().id()),
          requireNonNull(order.item().title()),
          user,
          commission,
          rebate);
      Clients.update(addPending, user, rebate, rebate);
      mysql.commit();
      redis.del(
          "order:" + id,
          "balance:" + user,
          "orders:" + user + ":" + ChinaTime.quarter(order.createdAt()));
    }

    private long userOf(String tag) throws SQLException {
      findUser.setString(1, tag);
      try (ResultSet found = findUser.executeQuery()) {
        found.next();
        return found.getLong(1);
      }
    }
  }
}
