package io.rebate.cli;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import io.rebate.cli.flink.FlinkCluster;
import io.rebate.cli.flink.Job;
import io.rebate.cli.flink.Launch;
import io.rebate.servers.Home;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of every command that starts a job. */
final class LaunchOptions {
  @Option(names = "--jar", paramLabel = "FILE", description = "Default: this version's jobs jar.")
  @Nullable Path jar;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      converter = Parallelism.class,
      description = "Subtasks for each job. Default: as they run now, else the cluster's default.")
  @Nullable Integer parallelism;

  @Option(
      names = "--checkpoint-interval",
      paramLabel = "DURATION",
      description = "Default: as they run now, else PT10S.")
  @Nullable Duration checkpointInterval;

  @Option(
      names = "--dedupe-for",
      paramLabel = "DURATION",
      description = "How long Flink remembers an order. Default: as they run now, else P3D.")
  @Nullable Duration dedupeFor;

  String upload(FlinkCluster cluster) {
    return cluster.upload(jar != null ? jar : Home.jobsJar());
  }

  /** The jar is uploaded only if a job is to be started. */
  Supplier<Launch> launch(FlinkCluster cluster) {
    return Suppliers.memoize(() -> {
      String jarId = upload(cluster);
      return applyTo(
          cluster
              .active(Job.ORDERS)
              .map(run -> cluster.launchOf(run).withJar(jarId))
              .orElseGet(() -> Launch.of(jarId, cluster.defaultParallelism())));
    });
  }

  Launch applyTo(Launch launch) {
    Map<String, String> arguments = new HashMap<>();
    if (checkpointInterval != null) {
      arguments.put("checkpoint-interval", checkpointInterval.toString());
    }
    if (dedupeFor != null) {
      arguments.put("dedupe-for", dedupeFor.toString());
    }
    return launch
        .withArguments(arguments)
        .withParallelism(parallelism != null ? parallelism : launch.parallelism());
  }

  static final class Parallelism implements ITypeConverter<Integer> {
    /** The jobs' maximum parallelism. */
    private static final int MOST = 120;

    @Override
    public Integer convert(String text) {
      Integer subtasks = Ints.tryParse(text);
      if (subtasks == null || subtasks < 1 || subtasks > MOST) {
        throw new TypeConversionException("the parallelism must be from 1 to " + MOST);
      }
      return subtasks;
    }
  }
}
