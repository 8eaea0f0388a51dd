package io.rebate.jobs;

import java.time.Duration;
import java.util.Arrays;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The jar's entry point: {@code orders} or {@code settlement}, then the {@link JobSettings}. */
public final class Jobs {
  /** Divides evenly among most numbers of subtasks. Saved state depends on it: never change it. */
  private static final int MAX_PARALLELISM = 120;

  private Jobs() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    define(env, args);
    env.execute();
  }

  static void define(StreamExecutionEnvironment env, String... args) {
    String job = args.length == 0 ? "" : args[0];
    if (!job.equals("orders") && !job.equals("settlement")) {
      throw new IllegalArgumentException("the first argument must be orders or settlement");
    }
    JobSettings settings = JobSettings.parse(Arrays.copyOfRange(args, 1, args.length));
    env.configure(configuration(settings).set(PipelineOptions.NAME, "rebate-" + job));
    if (job.equals("orders")) {
      OrdersJob.define(env, settings);
    } else {
      SettlementJob.define(env, settings);
    }
  }

  /** What the jobs rely on, whatever the cluster's defaults. */
  private static Configuration configuration(JobSettings settings) {
    return new Configuration()
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
        .set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM)
        // Every record is immutable.
        .set(PipelineOptions.OBJECT_REUSE, true)
        .set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ofMillis(20))
        .set(StateBackendOptions.STATE_BACKEND, "rocksdb")
        // Most orders that are looked up are new.
        .set(RocksDBConfigurableOptions.USE_BLOOM_FILTER, true)
        .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, settings.checkpointInterval())
        // An unaligned barrier would overtake events, and commit offsets that are not booked.
        .set(CheckpointingOptions.ENABLE_UNALIGNED, false)
        .set(
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
        .set(
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
            Duration.ofSeconds(10));
  }
}
