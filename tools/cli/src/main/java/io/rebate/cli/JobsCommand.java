package io.rebate.cli;

import com.google.common.base.Suppliers;
import io.rebate.cli.flink.FlinkCluster;
import io.rebate.cli.flink.FlinkCluster.Run;
import io.rebate.cli.flink.Job;
import io.rebate.servers.Home;
import io.rebate.service.settings.Settings;
import io.rebate.service.settings.SettingsException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "jobs",
    description = "Manage the Flink jobs on any cluster, through its REST API.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {JobsCommand.Deploy.class, JobsCommand.Listing.class})
final class JobsCommand {
  private JobsCommand() {}

  private static FlinkCluster cluster(Settings settings) {
    return new FlinkCluster(
        settings.flink().url().orElseThrow(() -> SettingsException.missing("flink.url")));
  }

  @Command(name = "deploy", description = "Start each job that is not on the cluster already.")
  static final class Deploy extends Subcommand implements Runnable {
    @Mixin Target target = new Target();

    @Option(names = "--jar", paramLabel = "FILE", description = "Default: this build's jobs jar.")
    @Nullable Path jar;

    @Override
    public void run() {
      Settings settings = target.settings();
      FlinkCluster cluster = cluster(settings);
      Supplier<String> jarId =
          Suppliers.memoize(
              () -> cluster.upload(jar != null ? jar : Home.built(FlinkCluster.JOBS_JAR)));
      for (Job job : Job.values()) {
        Optional<Run> active = cluster.active(job);
        if (active.isPresent()) {
          out().println(job.jobName() + " is already there as " + active.get().id());
        } else {
          String id = cluster.submit(jarId.get(), job, settings, null);
          cluster.awaitRunning(id);
          out().println(job.jobName() + " is running as " + id);
        }
      }
    }
  }

  @Command(name = "list", description = "List the cluster's jobs, newest first.")
  static final class Listing extends Subcommand implements Runnable {
    private static final String ROW = "%-18s %-12s %-6s %-21s %s%n";

    @Mixin Target target = new Target();

    @Override
    public void run() {
      var runs = cluster(target.settings()).runs();
      out().printf(ROW, "NAME", "STATE", "TASKS", "STARTED", "ID");
      for (Run run : runs) {
        String tasks = run.runningTasks() + "/" + run.tasks();
        var started = run.started().truncatedTo(ChronoUnit.SECONDS);
        out().printf(ROW, run.name(), run.state(), tasks, started, run.id());
      }
    }
  }
}
