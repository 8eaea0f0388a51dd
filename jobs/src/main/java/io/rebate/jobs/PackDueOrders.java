package io.rebate.jobs;

import io.rebate.core.order.Facts;
import io.rebate.store.booking.DueOrders.Due;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;

/** Gives each due order an event with no news, which has booking look at the order again. */
final class PackDueOrders extends RichFlatMapFunction<List<Due>, Parcel> {
  private static final long serialVersionUID = 1;

  private transient Packing packing;

  @Override
  public void open(OpenContext context) {
    packing = new Packing(getRuntimeContext());
  }

  @Override
  public void flatMap(List<Due> page, Collector<Parcel> out) throws IOException {
    for (Due order : page) {
      out.collect(packing.pack(Facts.none(order.key()), Long.hashCode(order.userId()), false));
    }
  }
}
