package io.rebate.jobs;

import com.google.common.collect.ObjectArrays;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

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
            .flatMap(new PackDueOrders())
            .setParallelism(1)
            .name("Due orders")
            .uid("due-orders");
    Book.into(settings, "Settle orders", due);
  }
}
