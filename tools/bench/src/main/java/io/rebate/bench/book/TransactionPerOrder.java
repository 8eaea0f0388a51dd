package io.rebate.bench.book;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import io.rebate.bench.BenchBooks;
import io.rebate.bench.Clients;
import io.rebate.bench.Threads;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.core.ChinaTime;
import io.rebate.service.Kafka;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/**
 * The usual design, kept lean: a Redis idempotency key, one transaction per order, then a delete
 * from the cache. It has Rebate's parser and tables, all bindings in memory, server-side prepared
 * statements and a connection per thread, and it writes no totals and no outbox.
 */
final class TransactionPerOrder implements Side, AutoCloseable {
  private static final SetParams ONCE_A_DAY = SetParams.setParams().nx().ex(86_400);

  private final LocalStack stack;
  private final String topic;
  private final Consumer<byte[], byte[]> consumer;
  private final List<Worker> workers = new ArrayList<>();
  private List<Worker> working = workers;

  TransactionPerOrder(LocalStack stack)
      throws SQLException, InterruptedException, ExecutionException {
    this.stack = stack;
    topic = Backlog.topic(stack.settings(), "per-order");
    consumer =
        new Kafka(stack.settings().kafka())
            .consumer("baseline", Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 10_000));
    consumer.assign(
        IntStream.range(0, stack.settings().kafka().orderPartitions())
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .toList());
    consumer.assignment().forEach(partition -> consumer.seek(partition, 0));
  }

  /** Tries each number of threads on orders of its own, and keeps the best. */
  void tune(TaobaoLoad load, int orders, BenchBooks books) throws Exception {
    Map<String, Long> users =
        load.setup().bindings().stream().collect(toMap(Setup.Binding::tag, Setup.Binding::userId));
    while (workers.size() < Threads.MOST) {
      workers.add(new Worker(stack, users));
    }
    var firstNumbers = new AtomicInteger();
    int best =
        Threads.best((label, threads) -> {
          working = workers.subList(0, threads);
          Round round = Round.of(load, firstNumbers.getAndAdd(orders), orders);
          return measure("book, " + label, round, stack, books);
        });
    working = workers.subList(0, best);
  }

  @Override
  public Run prepare(Round round) {
    return new Backlog(stack.settings(), topic, round.rows(), () -> consume(2 * round.orders()));
  }

  /** The threads share each poll's records. */
  private void consume(int records) throws InterruptedException, ExecutionException {
    for (int done = 0; done < records; ) {
      Queue<ConsumerRecord<byte[], byte[]>> polled = new ConcurrentLinkedQueue<>();
      consumer.poll(Duration.ofSeconds(1)).forEach(polled::add);
      done += polled.size();
      Clients.together(Lists.transform(working, worker -> () -> worker.drain(polled)));
    }
  }

  @Override
  public void close() throws SQLException {
    consumer.close();
    for (Worker worker : workers) {
      worker.redis.close();
      worker.mysql.close();
    }
  }

  private static final class Worker {
    final Jedis redis;
    final Connection mysql;
    final Map<String, Long> users;
    final PreparedStatement insertOrder;
    final PreparedStatement addPending;

    Worker(LocalStack stack, Map<String, Long> users) throws SQLException {
      this.users = users;
      redis = Clients.redis(stack);
      mysql = Clients.mysql(stack);
      insertOrder = mysql.prepareStatement(LeanOrder.INSERT);
      addPending = mysql.prepareStatement(LeanOrder.ADD_PENDING);
    }

    boolean drain(Queue<ConsumerRecord<byte[], byte[]>> records) throws SQLException {
      for (var record = records.poll(); record != null; record = records.poll()) {
        LeanOrder order = LeanOrder.of(BenchBooks.event(record.value()));
        String seen = "seen:" + order.id() + ":" + order.status() + ":" + order.modifiedAt();
        if (redis.set(seen, "1", ONCE_A_DAY) != null) {
          book(order.ownedBy(requireNonNull(users.get(order.tag()))));
        }
      }
      return true;
    }

    private void book(LeanOrder order) throws SQLException {
      order.bindInsert(insertOrder);
      insertOrder.executeUpdate();
      Clients.update(addPending, order.userId(), order.rebateFen());
      mysql.commit();
      int quarter = ChinaTime.quarter(Instant.ofEpochMilli(order.createdAt()));
      redis.del(
          "order:" + order.id(),
          "balance:" + order.userId(),
          "orders:" + order.userId() + ":" + quarter);
    }
  }
}
