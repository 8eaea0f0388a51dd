package io.rebate.jobs;

import static io.rebate.jobs.TestInstall.LONG_AGO;
import static io.rebate.jobs.TestInstall.order;
import static io.rebate.jobs.TestInstall.refund;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.StreamFlatMap;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DropRepeatsTest {
  private static final Duration MEMORY = Duration.ofDays(3);

  private KeyedOneInputStreamOperatorTestHarness<String, Parcel, Parcel> harness;
  private final Packer packer = new Packer(MEMORY);

  @BeforeEach
  void open() throws Exception {
    harness =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new StreamFlatMap<>(new DropRepeats(MEMORY)), Parcel::order, Types.STRING);
    harness.open();
  }

  @AfterEach
  void close() throws Exception {
    harness.close();
  }

  @Test
  void dropsWhatItsOrderHasHadBeforeHoweverItIsWritten() throws Exception {
    String paid = order("A", "paid", LONG_AGO);
    assertThat(passes(paid)).isTrue();
    assertThat(passes(order("A", "invalid", LONG_AGO))).isTrue();

    assertThat(passes(paid)).isFalse();
    assertThat(passes(paid.replace("\"userId\": \"1\"", "\"userId\":1"))).isFalse();
    assertThat(passes(paid.replace("\"userId\": \"1\"", "\"userId\":2"))).isTrue();
    assertThat(passes(order("A", "paid", LONG_AGO.plusMillis(1)))).isTrue();
    assertThat(passes(order("B", "paid", LONG_AGO))).isTrue();
  }

  @Test
  void remembersAnOrdersLastSixteenEvents() throws Exception {
    for (int i = 1; i <= 17; i++) {
      assertThat(passes(refund("A", "R" + i, "open"))).isTrue();
    }

    assertThat(passes(refund("A", "R2", "open"))).isFalse();
    assertThat(passes(refund("A", "R17", "open"))).isFalse();
    assertThat(passes(refund("A", "R17", "succeeded"))).isTrue();
    assertThat(passes(refund("A", "R1", "open"))).isTrue();
  }

  @Test
  void forgetsAnOrderAfterItsTime() throws Exception {
    assertThat(passes(order("A", "paid", LONG_AGO))).isTrue();

    harness.setStateTtlProcessingTime(MEMORY.toMillis());

    assertThat(passes(order("A", "paid", LONG_AGO))).isTrue();
  }

  @Test
  void takesForNewOnlyAnUnseenOrderThatItCannotHaveForgotten() throws Exception {
    Instant now = Instant.now();
    String young = order("A", "paid", now).replace(LONG_AGO.toString(), now.toString());
    for (String row :
        List.of(
            young,
            young.replace("\"paid\"", "\"received\""),
            order("B", "paid", LONG_AGO),
            refund("C", "R", "open"))) {
      harness.processElement(packer.pack(row), 0);
    }

    assertThat(harness.extractOutputValues())
        .map(Parcel::mayBeNew)
        .containsExactly(true, false, false, false);
  }

  private boolean passes(String json) throws Exception {
    harness.getOutput().clear();
    harness.processElement(packer.pack(json), 0);
    return !harness.getOutput().isEmpty();
  }
}
