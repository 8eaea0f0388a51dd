package io.rebate.cli.stack;

import io.rebate.cli.flink.FlinkCluster;
import io.rebate.cli.flink.Job;
import io.rebate.cli.flink.Launch;
import io.rebate.servers.Folders;
import io.rebate.servers.Home;
import io.rebate.service.flink.FlinkException;
import io.rebate.service.flink.Run;
import io.rebate.service.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;

/**
 * Keeps the jobs on the local Flink, which forgets them when it ends. Each resumes from its last
 * checkpoint. One that can't be read is dropped: MySQL holds the money and Kafka the offsets of
 * what is booked, so starting without state costs only time.
 */
final class LocalJobs {
  private final FlinkServer server;
  private final FlinkCluster cluster;
  private final Settings settings;
  private final Consumer<String> progress;
  private final Set<Job> wanted = new ConcurrentSkipListSet<>();
  private long uploadedTo = -1;
  private String jarId = "";

  LocalJobs(
      FlinkServer server, Collection<Job> jobs, Settings settings, Consumer<String> progress) {
    this.server = server;
    this.cluster = server.cluster();
    this.settings = settings;
    this.progress = progress;
    wanted.addAll(jobs);
  }

  void add(Job job) {
    wanted.add(job);
    deploy();
  }

  void cancel(Job job) {
    wanted.remove(job);
    cluster.active(job).ifPresent(cluster::cancel);
  }

  /** Submits each wanted job that is not on the cluster, and returns when all of them run. */
  synchronized void deploy() {
    Map<Job, String> submitted = new EnumMap<>(Job.class);
    for (Job job : wanted) {
      submitted.put(job, cluster.active(job).map(Run::id).orElseGet(() -> resume(job)));
    }
    submitted.forEach(this::await);
  }

  void forgetState() {
    remove(List.of(server.checkpoints().folder()));
  }

  private String resume(Job job) {
    Optional<Path> checkpoint = server.checkpoints().latest(job);
    if (checkpoint.isEmpty()) {
      return startWithoutState(job);
    }
    try {
      String id =
          cluster.submit(
              job, settings, launch().fromCheckpoint(FlinkServer.location(checkpoint.get())));
      progress.accept(job.jobName() + " resumes from " + checkpoint.get().getFileName());
      return id;
    } catch (FlinkException e) {
      return abandonState(job, e);
    }
  }

  private void await(Job job, String id) {
    try {
      cluster.awaitRunning(id);
    } catch (FlinkException e) {
      if (!cluster.hasUnreadableState(id)) {
        throw e;
      }
      cluster.active(job).ifPresent(cluster::cancel);
      cluster.awaitRunning(abandonState(job, e));
    }
    progress.accept(job.jobName() + " is running");
  }

  private String abandonState(Job job, FlinkException cause) {
    String id = startWithoutState(job);
    progress.accept(job.jobName() + " starts without its checkpoint: " + cause.getMessage());
    return id;
  }

  /** Older state goes only once Flink has taken the job, in case the fault was not the state's. */
  private String startWithoutState(Job job) {
    List<Path> older = server.checkpoints().runs(job);
    String id = cluster.submit(job, settings, launch());
    remove(older);
    return id;
  }

  private Launch launch() {
    if (uploadedTo != server.pid()) {
      jarId = cluster.upload(Home.jobsJar());
      uploadedTo = server.pid();
    }
    return Launch.of(jarId, cluster.defaultParallelism());
  }

  private static void remove(List<Path> folders) {
    try {
      for (Path folder : folders) {
        Folders.remove(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
