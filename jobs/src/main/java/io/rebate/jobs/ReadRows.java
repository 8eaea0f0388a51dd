package io.rebate.jobs;

import static java.util.Objects.requireNonNull;

import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.message.Topics;
import io.rebate.core.order.Facts;
import io.rebate.store.DeadLetter;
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
  private transient Counter events;
  private transient Counter deadLetters;

  ReadRows(Networks networks, Topics topics) {
    networks.all().forEach(network -> byTopic.put(topics.orders(network.name()), network));
  }

  @Override
  public void open(OpenContext context) {
    events = getRuntimeContext().getMetricGroup().counter("events");
    deadLetters = getRuntimeContext().getMetricGroup().counter("dead_letters");
  }

  @Override
  public void processElement(Received record, Context context, Collector<Facts> out) {
    Network network = requireNonNull(byTopic.get(record.topic()), record.topic());
    List<Row> rows;
    try {
      rows = network.read(record.payload(), Instant.ofEpochMilli(record.timestamp())).rows();
    } catch (PayloadException e) {
      byte[] payload = record.payload() == null ? new byte[0] : record.payload();
      refuse(context, network, record, 0, String.valueOf(e.getMessage()), payload);
      return;
    }
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i) instanceof Row.Accepted accepted) {
        events.inc();
        out.collect(accepted.facts());
      } else if (rows.get(i) instanceof Row.Refused refused) {
        refuse(context, network, record, i, refused.reason(), refused.bytes());
      }
    }
  }

  private void refuse(
      Context context, Network network, Received record, int row, String reason, byte[] payload) {
    deadLetters.inc();
    DeadLetter.Origin origin =
        new DeadLetter.Origin(
            record.topic(), record.partition(), record.offset(), row, record.timestamp());
    context.output(DEAD_LETTERS, DeadLetter.of(network.name(), origin, reason, payload));
  }
}
