package io.rebate.jobs;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.rebate.core.order.Facts;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.Collector;

/**
 * Drops the events that their order has had before. It only spares MySQL work: an event that it has
 * forgotten is booked again, which posts nothing.
 *
 * <p>It keeps fingerprints, not events, which would be several times as large. A new field in
 * {@link Facts} only lets old repeats through; if an enum in it is reordered, rename the state.
 */
final class DropRepeats extends RichFlatMapFunction<Parcel, Parcel> {
  private static final long serialVersionUID = 1;

  private static final int FINGERPRINT_BYTES = 16;
  private static final int REMEMBERED_EVENTS = 16;

  private final Duration memory;
  private transient ValueState<byte[]> newestFirst;
  private transient Counter repeats;

  DropRepeats(Duration memory) {
    this.memory = memory;
  }

  @Override
  public void open(OpenContext context) {
    var descriptor = new ValueStateDescriptor<>("fingerprints", byte[].class);
    descriptor.enableTimeToLive(StateTtlConfig.newBuilder(memory).build());
    newestFirst = getRuntimeContext().getState(descriptor);
    repeats = getRuntimeContext().getMetricGroup().counter("repeats");
  }

  @Override
  public void flatMap(Parcel parcel, Collector<Parcel> out) throws IOException {
    byte[] hash = Hashing.sha256().hashBytes(parcel.event()).asBytes();
    byte[] fingerprint = Arrays.copyOf(hash, FINGERPRINT_BYTES);
    byte[] known = newestFirst.value();
    if (known == null) {
      newestFirst.update(fingerprint);
      out.collect(parcel);
    } else if (Bytes.indexOf(known, fingerprint) >= 0) {
      repeats.inc();
    } else {
      int kept = Math.min(known.length, (REMEMBERED_EVENTS - 1) * FINGERPRINT_BYTES);
      newestFirst.update(Bytes.concat(fingerprint, Arrays.copyOf(known, kept)));
      out.collect(parcel.ofAKnownOrder());
    }
  }
}
