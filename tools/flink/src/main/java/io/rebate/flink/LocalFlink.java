package io.rebate.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.slf4j.LoggerFactory;

/**
 * A session cluster in one process, with the REST API and web UI of any other. It reads {@code
 * config.yaml} in the working directory; arguments of the form {@code key=value} win over that.
 */
final class LocalFlink {
  private static final int ROUND_MILLIS = 500;
  private static final int ROUNDS_WITHOUT_WORKER = 40;

  private LocalFlink() {}

  public static void main(String[] args) {
    try {
      run(configuration(args));
    } catch (Exception e) {
      LoggerFactory.getLogger(LocalFlink.class).error("Flink has failed", e);
    }
    System.exit(1);
  }

  private static Configuration configuration(String[] args) {
    Configuration configuration = GlobalConfiguration.loadConfiguration(".");
    for (String arg : args) {
      String[] setting = arg.split("=", 2);
      configuration.setString(setting[0], setting[1]);
    }
    return configuration;
  }

  private static void run(Configuration configuration) throws Exception {
    var cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setNumSlotsPerTaskManager(configuration.get(TaskManagerOptions.NUM_TASK_SLOTS))
                .build());
    cluster.start();
    String folder = configuration.get(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
    Path checkpoints = Path.of(new org.apache.flink.core.fs.Path(folder).getPath());
    // A fatal error ends only the TaskManager. Ending the process gets all of it restarted.
    for (int missed = 0; missed < ROUNDS_WITHOUT_WORKER; ) {
      for (JobStatusMessage job : cluster.listJobs().get()) {
        label(checkpoints, job);
      }
      Thread.sleep(ROUND_MILLIS);
      int workers = cluster.requestClusterOverview().get().getNumTaskManagersConnected();
      missed = workers == 0 ? missed + 1 : 0;
    }
    throw new IllegalStateException("the TaskManager is gone");
  }

  /**
   * Flink files checkpoints by job id, which is new on each submission. The name beside them lets
   * the next start find them, also for a job that came through the Submit page.
   */
  private static void label(Path checkpoints, JobStatusMessage job) throws IOException {
    Path label = checkpoints.resolve(job.getJobId().toHexString()).resolve("job-name");
    if (!job.getJobState().isTerminalState() && !Files.exists(label)) {
      Files.createDirectories(label.getParent());
      Files.writeString(label, job.getJobName());
    }
  }
}
