package io.rebate.cli.flink;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rebate.servers.Wait;
import io.rebate.service.flink.FlinkException;
import io.rebate.service.flink.FlinkRest;
import io.rebate.service.flink.Operation;
import io.rebate.service.flink.Run;
import io.rebate.service.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Rebate's jobs on any Flink cluster, through its REST API. */
public final class FlinkCluster {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  /** Writing or reading a large state takes long. */
  private static final Duration STATE_LIMIT = Duration.ofMinutes(30);

  private final FlinkRest rest;
  private final Jars jars;

  public FlinkCluster(String url) {
    rest = new FlinkRest(url, LIMIT);
    jars = new Jars(rest);
  }

  public int slots() {
    return rest.get("/overview").path("slots-total").asInt();
  }

  /** Every job that the cluster remembers, newest first. */
  public List<Run> runs() {
    return Run.all(rest);
  }

  public Optional<Run> active(Job job) {
    return copies(job).stream().findFirst();
  }

  /** Returns the jar's id. The jar stays on the web UI's Submit page. */
  public String upload(Path jar) {
    return jars.upload(jar);
  }

  /** Starts a job and returns its id. */
  public String submit(Job job, Settings settings, Launch launch) {
    return submit("io.rebate.jobs.Jobs", job.arguments(settings, launch.arguments()), launch);
  }

  public String submit(String entryClass, List<String> arguments, Launch launch) {
    var request = new HashMap<String, Object>();
    request.put("entryClass", entryClass);
    request.put("programArgsList", arguments);
    request.put("parallelism", launch.parallelism());
    if (launch.state() != null) {
      request.put("savepointPath", launch.state());
      request.put("claimMode", launch.claimsState() ? "CLAIM" : "NO_CLAIM");
    }
    return rest.send("POST", "/jars/" + launch.jarId() + "/run", request).path("jobid").asString();
  }

  /** What would start the run again, but for its state. */
  public Launch launchOf(Run run) {
    JsonNode config = rest.get("/jobs/" + run.id() + "/config").path("execution-config");
    Map<String, String> shown = new HashMap<>();
    config.path("user-config").forEachEntry((name, value) -> shown.put(name, value.asString()));
    String jarId = Objects.requireNonNullElse(shown.remove("jar"), "");
    // A job that is only just starting has none yet.
    int parallelism = config.path("job-parallelism").asInt();
    return Launch.of(jarId, parallelism > 0 ? parallelism : defaultParallelism())
        .withArguments(shown);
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
    checkpoint(running(job).id());
  }

  /** Returns where the savepoint is. Without a folder, it goes to the cluster's. */
  public String savepoint(Job job, @Nullable String folder) {
    return save(
        running(job), "savepoints", folder == null ? Map.of() : Map.of("target-directory", folder));
  }

  /** Returns when the job has ended. Its last checkpoint is kept. */
  public void cancel(Run run) {
    if (!run.hasEnded()) {
      rest.send("PATCH", "/jobs/" + run.id() + "?mode=cancel", Map.of());
      awaitEnd(run);
    }
  }

  /** Whether the job last failed because it could not restore its state. */
  public boolean hasUnreadableState(String id) {
    return !run(id).isWhole() && isAboutState(lastFailure(id));
  }

  /** A request that names no parallelism gets 1, whatever the cluster's default. */
  public int defaultParallelism() {
    return setting("parallelism.default").map(Integer::parseInt).orElse(1);
  }

  int freeSlots() {
    return rest.get("/overview").path("slots-available").asInt();
  }

  /** As on YARN and native Kubernetes. */
  boolean growsOnDemand() {
    return setting("execution.target").filter(target -> target.endsWith("-session")).isPresent();
  }

  boolean hasJar(String id) {
    return jars.ids().anyMatch(id::equals);
  }

  /** The job's runs that have not ended, newest first. */
  List<Run> copies(Job job) {
    return runs().stream()
        .filter(run -> run.name().equals(job.jobName()) && !run.hasEnded())
        .toList();
  }

  Run running(Job job) {
    return active(job)
        .orElseThrow(() ->
            new FlinkException(job.jobName() + " is not running; `rebate jobs deploy` starts it"));
  }

  /** If the savepoint fails, the job goes on. */
  String stopWithSavepoint(Job job, @Nullable String folder) {
    Run run = running(job);
    String savepoint =
        save(run, "stop", folder == null ? Map.of() : Map.of("targetDirectory", folder));
    awaitEnd(run);
    return savepoint;
  }

  /** Returns when the runs have worked for a while and taken a checkpoint, all without a fault. */
  void awaitSound(Collection<String> ids, Duration probation) {
    for (String id : ids) {
      Wait.until(
          "every task of " + run(id).name() + " has a slot",
          LIMIT,
          () -> run(id).isPlaced() || isUnsound(id));
      Wait.until(
          "every task of " + run(id).name() + " runs",
          STATE_LIMIT,
          () -> run(id).isWhole() || isUnsound(id));
      requireSound(id);
    }
    Uninterruptibles.sleepUninterruptibly(ids.isEmpty() ? Duration.ZERO : probation);
    for (String id : ids) {
      try {
        checkpoint(id);
      } finally {
        // The job's own failure says more than that of its checkpoint.
        requireSound(id);
      }
    }
  }

  private boolean isUnsound(String id) {
    return run(id).hasEnded() || !lastFailure(id).isEmpty();
  }

  private void requireSound(String id) {
    if (isUnsound(id)) {
      throw new FlinkException(run(id).name() + " failed: " + FlinkException.gist(lastFailure(id)));
    }
  }

  private void checkpoint(String id) {
    String path = "/jobs/" + id + "/checkpoints";
    var _ = outcome("checkpoint", path, rest.send("POST", path, Map.of()));
  }

  private String save(Run run, String call, Map<String, String> request) {
    JsonNode receipt = rest.send("POST", "/jobs/" + run.id() + "/" + call, request);
    return Objects.requireNonNull(
        outcome("savepoint", "/jobs/" + run.id() + "/savepoints", receipt).location());
  }

  /** Waits for what Flink does in the background. */
  private Operation outcome(String what, String path, JsonNode receipt) {
    String status = path + "/" + receipt.path("request-id").asString();
    Wait.until(
        "the " + what + " is complete", STATE_LIMIT, () -> Operation.at(rest, status).ended());
    Operation outcome = Operation.at(rest, status);
    if (outcome.failure() != null) {
      throw new FlinkException("the " + what + " failed: " + outcome.failure());
    }
    return outcome;
  }

  private void awaitEnd(Run run) {
    Wait.until(run.name() + " has ended", LIMIT, () -> run(run.id()).hasEnded());
  }

  private Optional<String> setting(String key) {
    return Streams.stream(rest.get("/jobmanager/config"))
        .filter(setting -> setting.path("key").asString().equals(key))
        .map(setting -> setting.path("value").asString())
        .findFirst();
  }

  private static boolean isAboutState(String failure) {
    return failure.contains("Exception while creating StreamOperatorStateContext");
  }

  Run run(String id) {
    return runs().stream()
        .filter(run -> run.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new FlinkException("Flink knows no job " + id));
  }

  private String lastFailure(String id) {
    return rest.get("/jobs/" + id + "/exceptions?maxExceptions=1")
        .at("/exceptionHistory/entries/0/stacktrace")
        .asString();
  }
}
