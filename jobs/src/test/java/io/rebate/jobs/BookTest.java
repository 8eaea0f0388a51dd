package io.rebate.jobs;

import static io.rebate.jobs.TestInstall.LONG_AGO;
import static io.rebate.jobs.TestInstall.event;
import static io.rebate.jobs.TestInstall.order;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BookTest {
  private final TestInstall install = new TestInstall();
  private OneInputStreamOperatorTestHarness<News, Void> harness;

  @BeforeEach
  void offerOneOrder() throws Exception {
    harness = new OneInputStreamOperatorTestHarness<>(new Book(new MySql(install.url)));
    harness.open();
    harness.processElement(new News(event(order("A", "paid", LONG_AGO)), false), 0);
    assertThat(install.balance()).isEmpty();
  }

  @AfterEach
  void close() throws Exception {
    harness.close();
    install.close();
  }

  @Test
  void booksBeforeABarrierAndThenEmitsTheInvalidation() throws Exception {
    harness.prepareSnapshotPreBarrier(1);

    assertThat(install.balance()).isEqualTo("100/0");
    assertThat(harness.getSideOutput(Book.INVALIDATIONS))
        .map(record -> Long.toString(record.getValue().id()))
        .isEqualTo(install.select("SELECT id FROM outbox"));
  }

  @Test
  void booksAfterAShortWait() throws Exception {
    harness.setProcessingTime(50);

    assertThat(install.balance()).isEqualTo("100/0");
  }

  @Test
  void booksAFullBatchAtOnceAndTheRestAtTheEnd() throws Exception {
    for (int i = 0; i < 4000; i++) {
      harness.processElement(new News(event(order("B" + i, "paid", LONG_AGO)), true), 0);
    }
    assertThat(install.balance()).isEqualTo("400000/0");

    harness.getOperator().finish();

    assertThat(install.balance()).isEqualTo("400100/0");
  }
}
