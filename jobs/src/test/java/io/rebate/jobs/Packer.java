package io.rebate.jobs;

import io.rebate.core.order.Facts;
import java.time.Duration;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.streaming.util.MockStreamingRuntimeContext;

/** Makes parcels of native rows, as the orders job does. */
final class Packer {
  private final Pack pack;

  Packer(Duration memory) {
    pack = new Pack(memory);
    pack.setRuntimeContext(new MockStreamingRuntimeContext(1, 0));
    pack.open(DefaultOpenContext.INSTANCE);
  }

  Parcel pack(String json) throws Exception {
    Facts event = TestInstall.event(json);
    return pack.map(event);
  }
}
