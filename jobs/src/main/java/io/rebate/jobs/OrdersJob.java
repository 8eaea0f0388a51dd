package io.rebate.jobs;

import com.google.common.collect.ObjectArrays;
import io.rebate.core.order.Facts;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** From the networks' payloads to booked orders. */
public final class OrdersJob {
  private OrdersJob() {}

  /** The entry class for the Submit page, which passes on no arguments. */
  public static void main(String[] args) throws Exception {
    Jobs.main(ObjectArrays.concat("orders", args));
  }

  static void define(StreamExecutionEnvironment env, JobSettings settings) {
    SingleOutputStreamOperator<Facts> events =
        env.fromSource(
                Connectors.payloads(settings), WatermarkStrategy.noWatermarks(), "Network payloads")
            .uid("payloads")
            .process(new ReadRows(settings.networks(), settings.topics(), settings.dedupeFor()))
            .name("Read rows")
            .uid("read-rows");

    events
        .getSideOutput(ReadRows.DEAD_LETTERS)
        .sinkTo(Connectors.deadLetters(settings))
        .name("Dead letters")
        .uid("dead-letters");

    DataStream<Parcel> news =
        events
            .map(new Pack(settings.dedupeFor()))
            .name("Pack")
            .uid("pack")
            .keyBy(Parcel::order)
            .flatMap(new DropRepeats(settings.dedupeFor()))
            .name("Drop repeats")
            .uid("drop-repeats");

    Book.into(settings, "Book orders", news);
  }
}
