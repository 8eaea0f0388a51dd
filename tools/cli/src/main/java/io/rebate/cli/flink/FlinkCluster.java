package io.rebate.cli.flink;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import io.rebate.servers.Wait;
import io.rebate.service.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Rebate's jobs on any Flink cluster, through its REST API. */
public final class FlinkCluster {
  /** Under the home folder. */
  public static final String JOBS_JAR = "jobs/target/rebate-jobs.jar";

  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final ImmutableSet<String> ENDED =
      ImmutableSet.of("FINISHED", "CANCELED", "FAILED");

  /** One submission of a job. */
  public record Run(
      String id, String name, String state, Instant started, int runningTasks, int tasks) {
    public boolean hasEnded() {
      return ENDED.contains(state);
    }

    boolean isWhole() {
      return state.equals("RUNNING") && tasks > 0 && runningTasks == tasks;
    }
  }

  private final Rest rest;

  public FlinkCluster(String url) {
    rest = new Rest(url);
  }

  public int slots() {
    return rest.get("/overview").path("slots-total").asInt();
  }

  /** Every job that the cluster remembers, newest first. */
  public List<Run> runs() {
    return Streams.stream(rest.get("/jobs/overview").path("jobs"))
        .map(
            job ->
                new Run(
                    job.path("jid").asText(),
                    job.path("name").asText(),
                    job.path("state").asText(),
                    Instant.ofEpochMilli(job.path("start-time").asLong()),
                    job.at("/tasks/running").asInt(),
                    job.at("/tasks/total").asInt()))
        .sorted(Comparator.comparing(Run::started).reversed())
        .toList();
  }

  public Optional<Run> active(Job job) {
    return runs().stream()
        .filter(run -> run.name().equals(job.jobName()) && !run.hasEnded())
        .findFirst();
  }

  /** Returns the jar's id. The jar stays on the web UI's Submit page. */
  public String upload(Path jar) {
    String stored = rest.upload("/jars/upload", jar).path("filename").asText();
    return stored.substring(stored.lastIndexOf('/') + 1);
  }

  /**
   * Starts a job and returns its id.
   *
   * @param checkpoint a retained checkpoint to resume from, which Flink then owns and later deletes
   */
  public String submit(String jarId, Job job, Settings settings, @Nullable String checkpoint) {
    var request = new HashMap<String, Object>();
    request.put("entryClass", "io.rebate.jobs.Jobs");
    request.put("programArgsList", job.arguments(settings));
    request.put("parallelism", defaultParallelism());
    if (checkpoint != null) {
      request.put("savepointPath", checkpoint);
      request.put("claimMode", "CLAIM");
    }
    return rest.send("POST", "/jars/" + jarId + "/run", request).path("jobid").asText();
  }

  /** Returns when every task runs. A job that ends, or can't read its state, fails the wait. */
  public void awaitRunning(String id) {
    Wait.until(
        "every task of " + run(id).name() + " runs",
        LIMIT,
        () -> {
          Run run = run(id);
          String failure = run.isWhole() ? "" : lastFailure(id);
          if (!failure.isEmpty() && !run.hasEnded() && !isAboutState(failure)) {
            // Flink will try again. The cause is told if the wait runs out.
            throw new FlinkException(FlinkException.gist(failure));
          }
          return run.isWhole() || run.hasEnded() || isAboutState(failure);
        });
    Run run = run(id);
    if (run.hasEnded() || hasUnreadableState(id)) {
      String cause = FlinkException.gist(lastFailure(id));
      throw new FlinkException("%s is %s: %s".formatted(run.name(), run.state(), cause));
    }
  }

  /** Takes a checkpoint now, and returns when it is complete. */
  public void checkpoint(Job job) {
    Run run = active(job).orElseThrow(() -> new FlinkException(job.jobName() + " is not running"));
    String path = "/jobs/" + run.id() + "/checkpoints";
    String status = path + "/" + rest.send("POST", path, Map.of()).path("request-id").asText();
    Wait.until(
        job.jobName() + " has a checkpoint",
        LIMIT,
        () -> rest.get(status).at("/status/id").asText().equals("COMPLETED"));
    JsonNode failure = rest.get(status).findPath("stack-trace");
    if (!failure.isMissingNode()) {
      throw new FlinkException("the checkpoint failed: " + FlinkException.gist(failure.asText()));
    }
  }

  /** Returns when the job has ended. Its last checkpoint is kept. */
  public void cancel(Run run) {
    rest.send("PATCH", "/jobs/" + run.id() + "?mode=cancel", Map.of());
    Wait.until(run.name() + " has ended", LIMIT, () -> run(run.id()).hasEnded());
  }

  /** Whether the job last failed because it could not restore its state. */
  public boolean hasUnreadableState(String id) {
    return !run(id).isWhole() && isAboutState(lastFailure(id));
  }

  /** A request that names no parallelism gets 1, whatever the cluster's default. */
  private int defaultParallelism() {
    return Streams.stream(rest.get("/jobmanager/config"))
        .filter(setting -> setting.path("key").asText().equals("parallelism.default"))
        .mapToInt(setting -> setting.path("value").asInt(1))
        .findFirst()
        .orElse(1);
  }

  private static boolean isAboutState(String failure) {
    return failure.contains("Exception while creating StreamOperatorStateContext");
  }

  private Run run(String id) {
    return runs().stream()
        .filter(run -> run.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new FlinkException("Flink knows no job " + id));
  }

  private String lastFailure(String id) {
    return rest.get("/jobs/" + id + "/exceptions?maxExceptions=1")
        .at("/exceptionHistory/entries/0/stacktrace")
        .asText();
  }
}
