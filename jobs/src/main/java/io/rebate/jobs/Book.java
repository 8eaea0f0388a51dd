package io.rebate.jobs;

import static java.util.Comparator.comparing;

import com.google.common.util.concurrent.Uninterruptibles;
import io.rebate.core.order.Facts;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.KnownBindings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.MathUtils;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Books events in batches, one transaction each, and emits each invalidation after its commit. The
 * next batch fills while a transaction runs, so batches are as large as the backlog makes them.
 *
 * <p>It holds no state: all is booked before every checkpoint barrier goes on, so a completed
 * checkpoint covers only what MySQL has. If a transaction fails the job restarts, and the events
 * since the last checkpoint come again.
 */
final class Book extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<Parcel, Void> {
  static final OutputTag<byte[]> INVALIDATIONS =
      new OutputTag<>("invalidations", TypeInformation.of(byte[].class));

  /** With a user's orders on one subtask, subtasks rarely wait for each other's accounts. */
  private static final Partitioner<Integer> BY_OWNER =
      (owner, subtasks) -> MathUtils.murmurHash(owner) % subtasks;

  private static final long serialVersionUID = 1;
  private static final long WAIT_MILLIS = 50;

  private final MySql mysql;
  private transient MySql.Session session;
  private transient Books books;
  private transient KnownBindings bindings;
  private transient Packing packing;
  private transient ExecutorService booker;
  private transient Batch filling;
  private transient @Nullable Future<Booked> inFlight;
  private transient Counter changedOrders;
  private transient Counter transactions;
  private transient Counter transactionMillis;

  private static final class Batch {
    final List<Parcel> events = new ArrayList<>();
    boolean due;
  }

  private record Booked(Books.Committed<Integer> committed, long millis) {}

  Book(MySql mysql) {
    this.mysql = mysql;
  }

  /** The end of both jobs. */
  static void into(JobSettings settings, String name, DataStream<Parcel> events) {
    events
        .partitionCustom(BY_OWNER, Parcel::likelyOwner)
        .transform(name, Types.VOID, new Book(settings.mysql()))
        .uid("book")
        .getSideOutput(INVALIDATIONS)
        .sinkTo(Connectors.invalidations(settings))
        .name("Cache invalidations")
        .uid("invalidations");
  }

  @Override
  public void open() {
    MySql.releaseDriverWithJob(getRuntimeContext());
    session = mysql.open();
    books = new Books(session.jdbi());
    bindings = new KnownBindings();
    packing = new Packing(getRuntimeContext());
    String thread =
        "Transactions of " + getRuntimeContext().getTaskInfo().getTaskNameWithSubtasks();
    booker = Executors.newSingleThreadExecutor(task -> new Thread(task, thread));
    filling = new Batch();
    changedOrders = getMetricGroup().counter("changed_orders");
    transactions = getMetricGroup().counter("transactions");
    transactionMillis = getMetricGroup().counter("transaction_millis");
  }

  @Override
  public void processElement(StreamRecord<Parcel> record) throws Exception {
    Batch batch = filling;
    batch.events.add(record.getValue());
    if (batch.events.size() >= Books.LARGEST_BATCH) {
      begin();
    } else if (batch.events.size() == 1) {
      after(
          WAIT_MILLIS,
          time -> {
            batch.due = true;
            advance();
          });
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
    finish();
  }

  @Override
  public void finish() throws Exception {
    if (!filling.events.isEmpty()) {
      begin();
    }
    awaitCommit();
  }

  @Override
  public void close() throws Exception {
    super.close();
    if (booker != null) {
      booker.shutdownNow();
      Uninterruptibles.awaitTerminationUninterruptibly(booker);
      session.close();
    }
  }

  /** Does what needs no waiting. */
  private void advance() throws InterruptedException, ExecutionException {
    if (inFlight == null || inFlight.isDone()) {
      awaitCommit();
      if (filling.due) {
        begin();
      }
    }
  }

  private void begin() throws InterruptedException, ExecutionException {
    awaitCommit();
    Batch batch = filling;
    filling = new Batch();
    inFlight = booker.submit(() -> book(batch));
    // This fails only if the task has ended meanwhile, and then there is nothing to advance.
    var _ = booker.submit(() -> after(0, time -> advance()));
  }

  private Booked book(Batch batch) throws IOException {
    long start = now();
    // Unpacked in key order, the events lie in memory as booking walks them.
    batch.events.sort(comparing(Parcel::order));
    List<Facts> likelyNew = new ArrayList<>();
    List<Facts> others = new ArrayList<>();
    for (Parcel parcel : batch.events) {
      (parcel.mayBeNew() ? likelyNew : others).add(packing.unpack(parcel));
    }
    return new Booked(books.book(likelyNew, others, bindings), now() - start);
  }

  private void awaitCommit() throws InterruptedException, ExecutionException {
    if (inFlight == null) {
      return;
    }
    Booked booked = inFlight.get();
    inFlight = null;
    transactions.inc();
    transactionMillis.inc(booked.millis());
    changedOrders.inc(booked.committed().result());
    byte[] invalidation = booked.committed().invalidation();
    if (invalidation != null) {
      output.collect(INVALIDATIONS, new StreamRecord<>(invalidation));
    }
  }

  /** The step runs on the task's thread, whichever thread asks for it. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure fails the task.
  private void after(long millis, ProcessingTimeCallback step) {
    getProcessingTimeService().registerTimer(now() + millis, step);
  }

  private long now() {
    return getProcessingTimeService().getCurrentProcessingTime();
  }
}
