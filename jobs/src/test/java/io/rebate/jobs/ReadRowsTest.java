package io.rebate.jobs;

import static io.rebate.jobs.TestInstall.LONG_AGO;
import static io.rebate.jobs.TestInstall.order;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.Limits;
import io.rebate.core.format.Networks;
import io.rebate.core.message.Topics;
import io.rebate.store.DeadLetter;
import java.time.Duration;
import java.util.List;
import org.apache.flink.streaming.util.ProcessFunctionTestHarnesses;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadRowsTest {
  private static final Duration MEMORY = Duration.ofDays(3);

  @Test
  void theSameBytesAreReadOnceForEachNetworkUntilForgottenUnlessRefused() throws Exception {
    var topics = new Topics("a");
    var rows = new ReadRows(Networks.parse("native,other=native"), topics, MEMORY);
    byte[] good = order("A", "paid", LONG_AGO).getBytes(UTF_8);
    byte[] bad = order("A", "lost", LONG_AGO).getBytes(UTF_8);
    try (var harness = ProcessFunctionTestHarnesses.forProcessFunction(rows)) {
      for (long time : List.of(0L, 1L, MEMORY.toMillis())) {
        harness.setProcessingTime(time);
        for (String topic : List.of(topics.orders("native"), topics.orders("other"))) {
          harness.processElement(new Received(topic, 0, 0, LONG_AGO.toEpochMilli(), good), 0);
          harness.processElement(new Received(topic, 0, 0, LONG_AGO.toEpochMilli(), bad), 0);
        }
      }

      assertThat(harness.extractOutputValues())
          .map(event -> event.key().network())
          .containsExactly("native", "other", "native", "other");
      assertThat(harness.getSideOutput(ReadRows.DEAD_LETTERS)).hasSize(6);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE})
  void everyRecordGetsAVerdictWhateverItsTime(long timestamp) throws Exception {
    var topics = new Topics("a");
    byte[] row = order("A", "paid", LONG_AGO).getBytes(UTF_8);
    byte[][] payloads = {row, null, {'"', (byte) 0xC3, '"'}, new byte[Topics.MAX_RECORD_BYTES]};
    try (var harness =
        ProcessFunctionTestHarnesses.forProcessFunction(
            new ReadRows(Networks.parse("native"), topics, MEMORY))) {
      for (byte[] payload : payloads) {
        harness.processElement(new Received(topics.orders("native"), 0, 0, timestamp, payload), 0);
      }

      int events = timestamp > 0 ? 1 : 0;
      assertThat(harness.extractOutputValues()).hasSize(events);
      assertThat(harness.getSideOutput(ReadRows.DEAD_LETTERS))
          .hasSize(payloads.length - events)
          .allMatch(letter -> letter.getValue().payload().length <= Limits.DEAD_LETTER_BYTES);
    }
  }

  @Test
  void aRemovedNetworksRecordIsADeadLetterAndStopsNoOther() throws Exception {
    var topics = new Topics("a.b");
    byte[] row = order("A", "paid", LONG_AGO).getBytes(UTF_8);
    try (var harness =
        ProcessFunctionTestHarnesses.forProcessFunction(
            new ReadRows(Networks.parse("native"), topics, MEMORY))) {
      harness.processElement(
          new Received(topics.orders("douyin"), 0, 0, LONG_AGO.toEpochMilli(), row), 0);
      harness.processElement(
          new Received(topics.orders("native"), 0, 0, LONG_AGO.toEpochMilli(), row), 0);

      assertThat(harness.extractOutputValues()).hasSize(1);
      assertThat(harness.getSideOutput(ReadRows.DEAD_LETTERS)).hasSize(1);
      DeadLetter letter = harness.getSideOutput(ReadRows.DEAD_LETTERS).peek().getValue();
      assertThat(letter.network()).isEqualTo("douyin");
      assertThat(letter.reason()).isEqualTo("the network douyin is not in the settings");
      assertThat(letter.payload()).isEqualTo(row);
    }
  }
}
