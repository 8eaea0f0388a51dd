package io.rebate.cli.flink;

import com.google.common.collect.Maps;
import io.rebate.servers.ServerException;
import io.rebate.service.flink.FlinkException;
import io.rebate.service.flink.Run;
import io.rebate.service.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Starts, stops and replaces the two jobs together. No step puts money at risk, wherever it is cut
 * short: a job that is gone can be deployed again, and goes on from its committed offsets.
 */
public final class Rollout {
  /** A wrong jar or password often shows only when the first rows are read. */
  private static final Duration PROBATION = Duration.ofSeconds(3);

  private final FlinkCluster cluster;
  private final Settings settings;
  private final Consumer<String> progress;

  public Rollout(FlinkCluster cluster, Settings settings, Consumer<String> progress) {
    this.cluster = cluster;
    this.settings = settings;
    this.progress = progress;
  }

  /** Starts each job that is not on the cluster, without state. */
  public void deploy(Supplier<Launch> launch) {
    start(missing(launch));
  }

  /** Starts the orders job from a savepoint, and the settlement job unless it runs. */
  public void restore(String savepoint, Supplier<Launch> launch) {
    if (cluster.active(Job.ORDERS).isPresent()) {
      throw new FlinkException(Job.ORDERS.jobName() + " is running; run `rebate jobs stop` first");
    }
    start(resuming(missing(launch), savepoint));
  }

  /** Ends the orders job with a savepoint, which it returns, and then the settlement job. */
  public String stop(@Nullable String folder) {
    String savepoint = cluster.stopWithSavepoint(Job.ORDERS, folder);
    progress.accept(Job.ORDERS.jobName() + " has stopped; its savepoint is " + savepoint);
    cancel();
    return savepoint;
  }

  /** Ends every copy of both jobs, also one that is failing and so can take no savepoint. */
  public void cancel() {
    for (Job job : Job.values()) {
      cancel(job);
    }
  }

  /**
   * Stops the jobs with a savepoint and starts them from it, changed. If either fails, both go back
   * to what they were.
   *
   * @param oldJarId asked for if the cluster no longer has the jar of a running job
   */
  public void replace(
      UnaryOperator<Launch> change, Supplier<String> oldJarId, @Nullable String folder) {
    Map<Job, Launch> before = new EnumMap<>(Job.class);
    for (Job job : Job.values()) {
      Launch launch = cluster.launchOf(cluster.running(job));
      before.put(job, cluster.hasJar(launch.jarId()) ? launch : launch.withJar(oldJarId.get()));
    }
    Map<Job, Launch> after = new EnumMap<>(Maps.transformValues(before, change::apply));
    requireSlots(slots(after) - slots(before));
    requireSettings();
    String savepoint = stop(folder);
    try {
      start(resuming(after, savepoint));
    } catch (FlinkException | ServerException e) {
      progress.accept("going back to the old jobs: " + e.getMessage());
      // Should these fail too, the fault is elsewhere, so they are left to try again.
      submit(resuming(before, savepoint), new EnumMap<>(Job.class));
      throw new FlinkException(
          "the new jobs failed, and the old ones run again: " + e.getMessage());
    }
  }

  /** Starts the orders job anew, with no memory of what it has seen, from a time in the past. */
  public void replay(Instant from, Supplier<Launch> launch) {
    Launch replaying = launch.get().withArguments(Map.of("from", from.toString()));
    int freed =
        cluster.active(Job.ORDERS).map(run -> cluster.launchOf(run).parallelism()).orElse(0);
    requireSlots(replaying.parallelism() - freed);
    requireSettings();
    cancel(Job.ORDERS);
    Map<Job, Launch> launches = missing(launch);
    launches.put(Job.ORDERS, replaying);
    start(launches);
  }

  /** Fails on a missing setting while the old jobs still run. */
  private void requireSettings() {
    List<String> _ = Job.ORDERS.arguments(settings, Map.of());
  }

  private Map<Job, Launch> missing(Supplier<Launch> launch) {
    Map<Job, Launch> launches = new EnumMap<>(Job.class);
    for (Job job : Job.values()) {
      cluster
          .active(job)
          .ifPresentOrElse(
              run -> progress.accept(job.jobName() + " is already there as " + run.id()),
              () -> launches.put(job, launch.get()));
    }
    return launches;
  }

  /** All of the jobs run and have a checkpoint, or none is left on the cluster. */
  private void start(Map<Job, Launch> launches) {
    Map<Job, String> ids = new EnumMap<>(Job.class);
    try {
      submit(launches, ids);
    } catch (FlinkException | ServerException e) {
      ids.values().forEach(id -> cluster.cancel(cluster.run(id)));
      throw e;
    }
  }

  private void submit(Map<Job, Launch> launches, Map<Job, String> ids) {
    launches.forEach((job, launch) -> ids.put(job, cluster.submit(job, settings, launch)));
    ids.entrySet().removeIf(started -> yieldsToOlderCopy(started.getKey(), started.getValue()));
    Launch orders = launches.get(Job.ORDERS);
    // Any copy will do for a deploy, but not one that starts from somewhere else.
    if (orders != null
        && !ids.containsKey(Job.ORDERS)
        && (orders.state() != null || orders.arguments().containsKey("from"))) {
      throw new FlinkException("another command started the orders job first; run this one again");
    }
    cluster.awaitSound(ids.values(), PROBATION);
    ids.forEach((job, id) -> progress.accept(job.jobName() + " is running as " + id));
  }

  /** Two commands at once may both have found the job missing. */
  private boolean yieldsToOlderCopy(Job job, String id) {
    List<Run> copies = cluster.copies(job);
    if (copies.size() < 2 || copies.getLast().id().equals(id)) {
      return false;
    }
    cluster.cancel(cluster.run(id));
    progress.accept(job.jobName() + " was started by another command meanwhile");
    return true;
  }

  private void cancel(Job job) {
    for (Run run : cluster.copies(job)) {
      cluster.cancel(run);
      progress.accept(job.jobName() + " has stopped");
    }
  }

  /** A cluster that makes TaskManagers on demand has no fixed number of slots to check. */
  private void requireSlots(int more) {
    if (more > cluster.freeSlots() && !cluster.growsOnDemand()) {
      throw new FlinkException(
          "that needs %d more slots, and %d are free; nothing was changed"
              .formatted(more, cluster.freeSlots()));
    }
  }

  private static Map<Job, Launch> resuming(Map<Job, Launch> launches, String savepoint) {
    Map<Job, Launch> resumed = new EnumMap<>(launches);
    resumed.computeIfPresent(Job.ORDERS, (job, launch) -> launch.fromSavepoint(savepoint));
    return resumed;
  }

  private static int slots(Map<Job, Launch> launches) {
    return launches.values().stream().mapToInt(Launch::parallelism).sum();
  }
}
