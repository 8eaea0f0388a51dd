package io.rebate.jobs;

import io.rebate.core.order.Facts;
import java.io.IOException;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Puts events into parcels and takes them out, for one thread. */
final class Packing {
  private final DataOutputSerializer bytes = new DataOutputSerializer(1024);

  /** Flink's own, which leaves no field out. */
  private final TypeSerializer<Facts> serializer;

  Packing(RuntimeContext task) {
    serializer = task.createSerializer(TypeInformation.of(Facts.class));
  }

  Parcel pack(Facts event, int likelyOwner, boolean mayBeNew) throws IOException {
    bytes.clear();
    serializer.serialize(event, bytes);
    return new Parcel(event.key().toString(), likelyOwner, mayBeNew, bytes.getCopyOfBuffer());
  }

  Facts unpack(Parcel parcel) throws IOException {
    return serializer.deserialize(new DataInputDeserializer(parcel.event()));
  }
}
