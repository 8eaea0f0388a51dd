package io.rebate.jobs;

import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;

/**
 * Puts an event into a {@link Parcel}. Its order may be new only if it is too young for {@link
 * DropRepeats} to have forgotten it.
 */
final class Pack extends RichMapFunction<Facts, Parcel> {
  private static final long serialVersionUID = 1;

  private final Duration memory;
  private transient Packing packing;

  Pack(Duration memory) {
    this.memory = memory;
  }

  @Override
  public void open(OpenContext context) {
    packing = new Packing(getRuntimeContext());
  }

  @Override
  public Parcel map(Facts event) throws IOException {
    Snapshot snapshot = event.snapshot();
    boolean young = snapshot != null && snapshot.createdAt().plus(memory).isAfter(Instant.now());
    return packing.pack(event, likelyOwner(event), young);
  }

  private static int likelyOwner(Facts event) {
    Attribution attribution = event.attribution();
    if (attribution.userId() != null) {
      return attribution.userId().hashCode();
    }
    return (attribution.tags().isEmpty() ? event.key().orderId() : attribution.tags().getFirst())
        .hashCode();
  }
}
