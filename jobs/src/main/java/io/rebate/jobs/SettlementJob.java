package io.rebate.jobs;

import com.google.common.collect.ObjectArrays;
import io.rebate.core.order.Facts;
import io.rebate.store.booking.DueOrders.Due;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** Releases rebates whose hold has passed. It keeps no state: the due times are in MySQL. */
public final class SettlementJob {
  private SettlementJob() {}

  /** The entry class for the Submit page, which passes on no arguments. */
  public static void main(String[] args) throws Exception {
    Jobs.main(ObjectArrays.concat("settlement", args));
  }

  static void define(StreamExecutionEnvironment env, JobSettings settings) {
    DataStream<Parcel> due =
        env.fromSource(
                SweepDueOrders.source(settings.mysql()),
                WatermarkStrategy.noWatermarks(),
                "Holds that have passed")
            .setParallelism(1)
            .uid("due-pages")
            .flatMap((List<Due> page, Collector<Due> out) -> page.forEach(out::collect))
            .returns(Due.class)
            .setParallelism(1)
            .name("Due orders")
            .uid("due-orders")
            .partitionCustom(Book.BY_OWNER, order -> Long.hashCode(order.userId()))
            .map(order -> Facts.none(order.key()))
            .name("Look again")
            .uid("look-again")
            .map(new Pack(Duration.ZERO))
            .name("Pack")
            .uid("pack");

    Book.into(settings, "Settle orders", due);
  }
}
