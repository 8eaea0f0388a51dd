package io.rebate.cli;

import io.rebate.cli.flink.FlinkCluster;
import io.rebate.cli.flink.Job;
import io.rebate.cli.flink.Rollout;
import io.rebate.service.flink.Run;
import io.rebate.service.settings.Settings;
import io.rebate.service.settings.SettingsException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
    name = "jobs",
    description = "Manage the Flink jobs on any cluster, through its REST API.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      JobsCommand.Deploy.class,
      JobsCommand.Listing.class,
      JobsCommand.Savepoint.class,
      JobsCommand.Stop.class,
      JobsCommand.Restore.class,
      JobsCommand.Upgrade.class,
      JobsCommand.Rescale.class,
      JobsCommand.Replay.class,
    })
final class JobsCommand {
  private JobsCommand() {}

  abstract static class OnCluster extends Subcommand implements Runnable {
    @Mixin Target target = new Target();

    abstract void run(FlinkCluster cluster, Rollout rollout, Settings settings);

    @Override
    public final void run() {
      Settings settings = target.settings();
      String url = settings.flink().url().orElseThrow(() -> SettingsException.missing("flink.url"));
      var cluster = new FlinkCluster(url);
      run(cluster, new Rollout(cluster, settings, out()::println), settings);
    }
  }

  static final class SavepointFolder {
    @Option(
        names = "--dir",
        paramLabel = "URI",
        description = "Where the cluster writes the savepoint. Default: its savepoint folder.")
    @Nullable String uri;
  }

  @Command(name = "deploy", description = "Start each job that is not on the cluster already.")
  static final class Deploy extends OnCluster {
    @Mixin LaunchOptions options = new LaunchOptions();

    @Override
    void run(FlinkCluster cluster, Rollout rollout, Settings settings) {
      rollout.deploy(options.launch(cluster));
    }
  }

  @Command(name = "list", description = "List the cluster's jobs, newest first.")
  static final class Listing extends OnCluster {
    private static final String ROW = "%-18s %-12s %-6s %-21s %s%n";

    @Override
    void run(FlinkCluster cluster, Rollout rollout, Settings settings) {
      var runs = cluster.runs();
      out().printf(ROW, "NAME", "STATE", "TASKS", "STARTED", "ID");
      for (Run run : runs) {
        String tasks = run.runningTasks() + "/" + run.tasks();
        var started = run.started().truncatedTo(ChronoUnit.SECONDS);
        out().printf(ROW, run.name(), run.state(), tasks, started, run.id());
      }
    }
  }

  @Command(
      name = "savepoint",
      description = "Save the orders job's state and print where. The job goes on.")
  static final class Savepoint extends OnCluster {
    @Mixin SavepointFolder folder = new SavepointFolder();

    @Override
    void run(FlinkCluster cluster, Rollout rollout, Settings settings) {
      out().println(cluster.savepoint(Job.ORDERS, folder.uri));
    }
  }

  @Command(name = "stop", description = "Stop both jobs, with a savepoint of the orders job.")
  static final class Stop extends OnCluster {
    @Mixin SavepointFolder folder = new SavepointFolder();

    @Option(names = "--no-savepoint", description = "Cancel them, even if they are failing.")
    boolean cancel;

    @Override
    void run(FlinkCluster cluster, Rollout rollout, Settings settings) {
      if (cancel || cluster.active(Job.ORDERS).isEmpty()) {
        rollout.cancel();
      } else {
        var _ = rollout.stop(folder.uri);
      }
    }
  }

  @Command(name = "restore", description = "Start the jobs from a savepoint.")
  static final class Restore extends OnCluster {
    @Mixin LaunchOptions options = new LaunchOptions();

    @Parameters(paramLabel = "SAVEPOINT", description = "As `savepoint` or `stop` printed it.")
    String savepoint = "";

    @Override
    void run(FlinkCluster cluster, Rollout rollout, Settings settings) {
      if (savepoint.isBlank()) {
        throw new ParameterException(commandLine(), "SAVEPOINT is empty");
      }
      rollout.restore(savepoint, options.launch(cluster));
    }
  }

  @Command(
      name = "upgrade",
      description = "Move the jobs to a new jar through a savepoint, and back if it fails.")
  static final class Upgrade extends OnCluster {
    @Mixin LaunchOptions options = new LaunchOptions();
    @Mixin SavepointFolder folder = new SavepointFolder();

    @Option(
        names = "--old-jar",
        paramLabel = "FILE",
        description = "The jar to go back to, if the cluster no longer has it.")
    @Nullable Path oldJar;

    @Override
    void run(FlinkCluster cluster, Rollout rollout, Settings settings) {
      String jarId = options.upload(cluster);
      Map<String, String> networks = Map.of("networks", settings.networks().toString());
      rollout.replace(
          old -> options.applyTo(old.withJar(jarId).withArguments(networks)),
          () -> {
            if (oldJar == null) {
              throw new ParameterException(
                  commandLine(), "the cluster no longer has the jobs' jar; name it with --old-jar");
            }
            return cluster.upload(oldJar);
          },
          folder.uri);
    }
  }

  @Command(name = "rescale", description = "Change the jobs' parallelism, through a savepoint.")
  static final class Rescale extends OnCluster {
    @Mixin SavepointFolder folder = new SavepointFolder();

    @Parameters(
        paramLabel = "N",
        converter = LaunchOptions.Parallelism.class,
        description = "Subtasks for each job.")
    int parallelism;

    @Override
    void run(FlinkCluster cluster, Rollout rollout, Settings settings) {
      rollout.replace(
          old -> old.withParallelism(parallelism),
          () -> {
            throw new ParameterException(
                commandLine(), "the cluster no longer has the jobs' jar; use `jobs upgrade`");
          },
          folder.uri);
    }
  }

  @Command(
      name = "replay",
      description = "Restart the orders job without state, and book again what Kafka holds.")
  static final class Replay extends OnCluster {
    @Mixin LaunchOptions options = new LaunchOptions();

    @Option(
        names = "--from",
        required = true,
        paramLabel = "TIME",
        description = "When Kafka received the first event to read: 2026-11-11T00:00:00+08:00")
    OffsetDateTime from = OffsetDateTime.MIN;

    @Override
    void run(FlinkCluster cluster, Rollout rollout, Settings settings) {
      if (from.toInstant().isAfter(Instant.now())) {
        throw new ParameterException(commandLine(), "--from is in the future");
      }
      rollout.replay(from.toInstant(), options.launch(cluster));
    }
  }
}
