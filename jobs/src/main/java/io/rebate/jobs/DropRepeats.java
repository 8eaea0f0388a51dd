package io.rebate.jobs;

import io.rebate.core.order.Facts;
import io.rebate.core.order.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Drops the events that could not change their order's facts. It only spares MySQL work: an order
 * that it has forgotten is booked again, which posts nothing.
 */
final class DropRepeats extends RichFlatMapFunction<Facts, News> {
  private static final long serialVersionUID = 1;

  /** Bounds one order's state. Refunds past these always go through. */
  private static final int MAX_REFUNDS = 16;

  private final Duration memory;
  private transient ValueState<Facts> passed;
  private transient Counter repeats;

  DropRepeats(Duration memory) {
    this.memory = memory;
  }

  @Override
  public void open(OpenContext context) {
    ValueStateDescriptor<Facts> descriptor = new ValueStateDescriptor<>("passed", Facts.class);
    descriptor.enableTimeToLive(StateTtlConfig.newBuilder(memory).build());
    passed = getRuntimeContext().getState(descriptor);
    repeats = getRuntimeContext().getMetricGroup().counter("repeats");
  }

  @Override
  public void flatMap(Facts event, Collector<News> out) throws IOException {
    Facts known = passed.value();
    Facts merged = known == null ? event : known.merge(event);
    if (merged.equals(known)) {
      repeats.inc();
      return;
    }
    if (merged.refunds().size() <= MAX_REFUNDS) {
      passed.update(merged);
    }
    out.collect(new News(event, known == null && isTooYoungToBeForgotten(event.snapshot())));
  }

  private boolean isTooYoungToBeForgotten(@Nullable Snapshot snapshot) {
    return snapshot != null && snapshot.createdAt().plus(memory).isAfter(Instant.now());
  }
}
