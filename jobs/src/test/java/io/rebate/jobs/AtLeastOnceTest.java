package io.rebate.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rebate.core.format.Networks;
import io.rebate.core.message.Topics;
import io.rebate.store.DeadLetter;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AtLeastOnceTest {
  @AutoClose private final TestInstall install = new TestInstall();

  @Test
  void writesByTheBarrierOrFailsItAndClosesQuietlyAllTheSame() throws Exception {
    var settings =
        new JobSettings(
            Map.of(),
            new MySql(install.url),
            new Topics("t"),
            Networks.DEFAULT,
            Duration.ZERO,
            Duration.ZERO,
            null);
    var harness =
        new OneInputStreamOperatorTestHarness<>(
            new SinkWriterOperatorFactory<DeadLetter, Void>(Connectors.deadLetters(settings)),
            TypeInformation.of(DeadLetter.class).createSerializer(new SerializerConfigImpl()));
    harness.open();
    harness.processElement(letter(1), 0);
    harness.prepareSnapshotPreBarrier(1);
    assertThat(install.select("SELECT topic_offset FROM dead_letters")).containsExactly("1");

    install.database.jdbi().useHandle(sql -> sql.execute("DROP TABLE dead_letters"));
    harness.processElement(letter(2), 0);
    assertThatThrownBy(() -> harness.prepareSnapshotPreBarrier(2))
        .hasStackTraceContaining("dead_letters");

    // As when the task is cancelled, with no finish before it.
    assertThatCode(harness.getOperator()::close).doesNotThrowAnyException();
  }

  private static DeadLetter letter(long offset) {
    return DeadLetter.of("native", new DeadLetter.Origin("t", 0, offset, 0, 0), "bad", new byte[1]);
  }
}
