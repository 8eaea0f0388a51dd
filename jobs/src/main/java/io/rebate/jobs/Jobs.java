package io.rebate.jobs;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.rocksdb.CompressionType;

/** The jar's entry point: {@code orders} or {@code settlement}, then the {@link Arguments}. */
public final class Jobs {
  /** Divides evenly among most numbers of subtasks. Saved state depends on it: never change it. */
  private static final int MAX_PARALLELISM = 120;

  private Jobs() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    define(env, System.getenv(), args);
    env.execute();
  }

  static void define(
      StreamExecutionEnvironment env, Map<String, String> environment, String... args) {
    String job = args.length == 0 ? "" : args[0];
    if (!job.equals("orders") && !job.equals("settlement")) {
      throw new IllegalArgumentException(
          "the first argument must be orders or settlement. Flink 2.2's Submit page drops all"
              + " arguments: there, use the entry class io.rebate.jobs.OrdersJob or SettlementJob");
    }
    JobSettings settings =
        JobSettings.of(new Arguments(List.of(args).subList(1, args.length), environment));
    env.configure(configuration(settings).set(PipelineOptions.NAME, "rebate-" + job));
    if (job.equals("orders")) {
      OrdersJob.define(env, settings);
    } else {
      SettlementJob.define(env, settings);
    }
  }

  /** Flink does not record which jar a job came from, and a failed upgrade must go back to it. */
  private static Map<String, String> shown(JobSettings settings) {
    String path = Jobs.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    Map<String, String> shown = new HashMap<>(settings.shown());
    shown.put("jar", path.substring(path.lastIndexOf('/') + 1));
    return shown;
  }

  /** What the jobs rely on, whatever the cluster's defaults. */
  private static Configuration configuration(JobSettings settings) {
    return new Configuration()
        .set(PipelineOptions.GLOBAL_JOB_PARAMETERS, shown(settings))
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
        .set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM)
        // Every record is immutable.
        .set(PipelineOptions.OBJECT_REUSE, true)
        .set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ofMillis(20))
        .set(StateBackendOptions.STATE_BACKEND, "rocksdb")
        .set(RocksDBOptions.OPTIONS_FACTORY, PointLookups.class.getName())
        .set(RocksDBConfigurableOptions.USE_BLOOM_FILTER, true)
        // A new order is looked for in every file, and each false alarm reads a block.
        .set(RocksDBConfigurableOptions.BLOOM_FILTER_BITS_PER_KEY, 16.0)
        // What is young is soon merged again, so compressing it would be wasted.
        .set(
            RocksDBConfigurableOptions.COMPRESSION_PER_LEVEL,
            List.of(CompressionType.NO_COMPRESSION, CompressionType.LZ4_COMPRESSION))
        // Each checkpoint flushes a small file of scattered keys, and every fourth rewrites
        // the whole first level. At its default size, that would be most of the state.
        .set(RocksDBConfigurableOptions.USE_DYNAMIC_LEVEL_SIZE, true)
        .set(RocksDBConfigurableOptions.MAX_SIZE_LEVEL_BASE, MemorySize.ofMebiBytes(16))
        .set(RocksDBConfigurableOptions.TARGET_FILE_SIZE_BASE, MemorySize.ofMebiBytes(4))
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
            Duration.ofSeconds(2));
  }
}
