package io.rebate.jobs;

import com.dynatrace.hash4j.hashing.HashValue128;
import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.message.Topics;
import io.rebate.core.order.Facts;
import io.rebate.store.DeadLetter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Turns each row into an event or a dead letter. No later step can refuse an event. */
final class ReadRows extends ProcessFunction<Received, Facts> {
  static final OutputTag<DeadLetter> DEAD_LETTERS =
      new OutputTag<>("dead-letters", TypeInformation.of(DeadLetter.class));

  private static final long serialVersionUID = 1;

  private final Map<String, Network> byTopic = new HashMap<>();
  private final Duration memory;
  private transient Map<String, Tally> tallies;
  private transient RecentRows recent;
  private transient Counter repeats;

  private record Tally(String network, Counter events, Counter deadLetters) {}

  ReadRows(Networks networks, Topics topics, Duration memory) {
    this.memory = memory;
    networks.all().forEach(network -> byTopic.put(topics.orders(network.name()), network));
  }

  @Override
  public void open(OpenContext context) {
    recent = new RecentRows(memory);
    repeats = getRuntimeContext().getMetricGroup().counter("repeats");
    tallies = new HashMap<>();
    byTopic.forEach((topic, network) -> tallies.put(topic, tally(network.name())));
  }

  @Override
  public void processElement(Received record, Context context, Collector<Facts> out) {
    Tally tally =
        tallies.computeIfAbsent(
            record.topic(), topic -> tally(topic.substring(topic.lastIndexOf('.') + 1)));
    Network network = byTopic.get(record.topic());
    if (network == null) {
      // Saved state goes on reading the topic of a network that has been removed since.
      refuseWhole(
          context, tally, record, "the network " + tally.network() + " is not in the settings");
      return;
    }
    HashValue128 digest = recent.digest(record);
    if (recent.has(digest, context.timerService().currentProcessingTime())) {
      tally.events().inc();
      repeats.inc();
      return;
    }
    List<Row> rows;
    try {
      rows = network.read(record.payload(), Instant.ofEpochMilli(record.timestamp())).rows();
    } catch (PayloadException e) {
      refuseWhole(context, tally, record, String.valueOf(e.getMessage()));
      return;
    }
    if (rows.size() == 1 && rows.getFirst() instanceof Row.Accepted) {
      recent.add(digest);
    }
    for (int i = 0; i < rows.size(); i++) {
      switch (rows.get(i)) {
        case Row.Accepted accepted -> {
          tally.events().inc();
          out.collect(accepted.facts());
        }
        case Row.Refused refused ->
            refuse(context, tally, record, i, refused.reason(), refused.bytes());
      }
    }
  }

  private Tally tally(String network) {
    var metrics = getRuntimeContext().getMetricGroup().addGroup("network", network);
    return new Tally(network, metrics.counter("events"), metrics.counter("dead_letters"));
  }

  private void refuseWhole(Context context, Tally tally, Received record, String reason) {
    refuse(
        context,
        tally,
        record,
        0,
        reason,
        record.payload() == null ? new byte[0] : record.payload());
  }

  private void refuse(
      Context context, Tally tally, Received record, int row, String reason, byte[] payload) {
    tally.deadLetters().inc();
    DeadLetter.Origin origin =
        new DeadLetter.Origin(
            record.topic(), record.partition(), record.offset(), row, record.timestamp());
    context.output(DEAD_LETTERS, DeadLetter.of(tally.network(), origin, reason, payload));
  }
}
