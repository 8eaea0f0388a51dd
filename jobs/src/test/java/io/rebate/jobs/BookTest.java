package io.rebate.jobs;

import static io.rebate.jobs.TestInstall.LONG_AGO;
import static io.rebate.jobs.TestInstall.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rebate.core.message.Invalidation;
import io.rebate.store.booking.Controls;
import java.time.Duration;
import java.util.ConcurrentModificationException;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BookTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final TestInstall install = new TestInstall();
  private final Packer packer = new Packer(Duration.ofDays(3));
  private OneInputStreamOperatorTestHarness<Parcel, Void> harness;

  @BeforeEach
  void offerOneOrder() throws Exception {
    harness = new OneInputStreamOperatorTestHarness<>(new Book(new MySql(install.url)));
    harness.open();
    offer("A");
    assertThat(install.balance()).isEmpty();
  }

  @AfterEach
  void close() throws Exception {
    // Closing the harness would first finish the operator, which fails after a failed transaction.
    harness.getOperator().close();
    harness.getEnvironment().close();
    install.close();
  }

  @Test
  void booksBeforeABarrierAndThenEmitsTheInvalidation() throws Exception {
    harness.prepareSnapshotPreBarrier(1);

    assertThat(install.balance()).isEqualTo("100/0");
    assertThat(harness.getSideOutput(Book.INVALIDATIONS))
        .map(record -> Long.toString(Invalidation.decode(record.getValue()).id()))
        .isEqualTo(install.select("SELECT id FROM outbox"));
  }

  @Test
  void booksAfterAShortWaitAndEmitsWithoutFurtherInput() throws Exception {
    harness.setProcessingTime(50);
    runTheTimerOfTheCommit();

    assertThat(install.balance()).isEqualTo("100/0");
    assertThat(harness.getSideOutput(Book.INVALIDATIONS)).hasSize(1);
  }

  @Test
  void gathersOneBatchWhileATransactionRuns() throws Exception {
    try (Handle other = Jdbi.open(install.url)) {
      other.begin();
      Controls.lock(other);
      harness.setProcessingTime(50);
      offer("B");
      harness.setProcessingTime(100);
      offer("C");
      harness.setProcessingTime(150);
      assertThat(harness.getSideOutput(Book.INVALIDATIONS)).isNull();
      other.commit();
    }
    runTheTimerOfTheCommit();
    harness.prepareSnapshotPreBarrier(1);

    assertThat(install.balance()).isEqualTo("300/0");
    assertThat(harness.getSideOutput(Book.INVALIDATIONS))
        .map(record -> Invalidation.decode(record.getValue()).orders().size())
        .containsExactly(1, 2);
  }

  @Test
  void noBarrierPassesATransactionThatFailed() throws Exception {
    try (Handle other = Jdbi.open(install.url)) {
      other.execute("RENAME TABLE outbox TO lost");
    }
    harness.setProcessingTime(50);

    assertThatThrownBy(() -> harness.prepareSnapshotPreBarrier(1))
        .rootCause()
        .hasMessageContaining("outbox");
    assertThat(install.balance()).isEmpty();
  }

  @Test
  void booksAFullBatchAtOnceAndTheRestAtTheEnd() throws Exception {
    for (int i = 0; i < 10_000; i++) {
      offer("B" + i);
    }
    await().atMost(PATIENCE).until(install::balance, "1000000/0"::equals);

    harness.getOperator().finish();

    assertThat(install.balance()).isEqualTo("1000100/0");
  }

  private void offer(String orderId) throws Exception {
    harness.processElement(packer.pack(order(orderId, "paid", LONG_AGO)), 0);
  }

  /** The harness's timers are not thread-safe, so they are only read until that one is set. */
  private void runTheTimerOfTheCommit() throws Exception {
    await()
        .atMost(PATIENCE)
        .ignoreException(ConcurrentModificationException.class)
        .until(() -> harness.getProcessingTimeService().getNumActiveTimers() > 0);
    harness.setProcessingTime(harness.getProcessingTime());
  }
}
