package io.rebate.jobs;

import io.rebate.core.message.Invalidation;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.store.booking.Books;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.MathUtils;
import org.apache.flink.util.OutputTag;

/**
 * Books events in batches, one transaction each, and emits each invalidation after its commit.
 *
 * <p>It holds no state: the batch is booked before every checkpoint barrier goes on, so a completed
 * checkpoint covers only what MySQL has. If a transaction fails the job restarts, and the events
 * since the last checkpoint come again.
 */
final class Book extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<News, Void> {
  static final OutputTag<Invalidation> INVALIDATIONS =
      new OutputTag<>("invalidations", TypeInformation.of(Invalidation.class));

  /** With a user's orders on one subtask, subtasks rarely wait for each other's accounts. */
  static final Partitioner<Integer> BY_OWNER =
      (owner, subtasks) -> MathUtils.murmurHash(owner) % subtasks;

  private static final long serialVersionUID = 1;
  private static final int MAX_BATCH = 4000;
  private static final long MIN_WAIT_MILLIS = 50;
  private static final long MAX_WAIT_MILLIS = 250;

  private final MySql mysql;
  private transient MySql.Session session;
  private transient Books books;
  private transient List<Facts> batch;
  private transient Set<OrderKey> likelyNew;
  private transient long waitMillis;
  private transient Counter changedOrders;
  private transient Counter transactions;
  private transient Counter transactionMillis;

  Book(MySql mysql) {
    this.mysql = mysql;
  }

  /** The end of both jobs. */
  static void into(JobSettings settings, String name, DataStream<News> events) {
    events
        .transform(name, Types.VOID, new Book(settings.mysql()))
        .uid("book")
        .getSideOutput(INVALIDATIONS)
        .sinkTo(Connectors.invalidations(settings))
        .name("Cache invalidations")
        .uid("invalidations");
  }

  /** A guess, as a hash. A wrong one costs a wait for a lock and nothing else. */
  static Integer likelyOwner(News news) {
    Facts event = news.event();
    Attribution attribution = event.attribution();
    if (attribution.userId() != null) {
      return attribution.userId().hashCode();
    }
    return (attribution.tags().isEmpty() ? event.key().orderId() : attribution.tags().get(0))
        .hashCode();
  }

  @Override
  public void open() {
    MySql.releaseDriverWithJob(getRuntimeContext());
    session = mysql.open();
    books = new Books(session.jdbi());
    batch = new ArrayList<>();
    likelyNew = new HashSet<>();
    waitMillis = MIN_WAIT_MILLIS;
    changedOrders = getMetricGroup().counter("changed_orders");
    transactions = getMetricGroup().counter("transactions");
    transactionMillis = getMetricGroup().counter("transaction_millis");
  }

  @Override
  public void processElement(StreamRecord<News> record) {
    News news = record.getValue();
    batch.add(news.event());
    if (news.ofANewOrder()) {
      likelyNew.add(news.event().key());
    }
    if (batch.size() >= MAX_BATCH) {
      drain();
    } else if (batch.size() == 1) {
      drainSoon(batch);
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    drain();
  }

  @Override
  public void finish() {
    drain();
  }

  @Override
  public void close() throws Exception {
    super.close();
    if (session != null) {
      session.close();
    }
  }

  @SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"}) // A failure fails the task.
  private void drainSoon(List<Facts> started) {
    getProcessingTimeService()
        .registerTimer(
            now() + waitMillis,
            time -> {
              if (batch == started) {
                drain();
              }
            });
  }

  private void drain() {
    if (batch.isEmpty()) {
      return;
    }
    long start = now();
    Books.Committed<Integer> committed = books.book(batch, likelyNew);
    batch = new ArrayList<>();
    likelyNew.clear();
    transactions.inc();
    transactionMillis.inc(now() - start);
    changedOrders.inc(committed.result());
    if (committed.invalidation() != null) {
      output.collect(INVALIDATIONS, new StreamRecord<>(committed.invalidation()));
    }
    // A slow transaction means a backlog, where larger batches pay. A quiet stream waits least.
    waitMillis = Math.max(MIN_WAIT_MILLIS, Math.min(MAX_WAIT_MILLIS, now() - start));
  }

  private long now() {
    return getProcessingTimeService().getCurrentProcessingTime();
  }
}
