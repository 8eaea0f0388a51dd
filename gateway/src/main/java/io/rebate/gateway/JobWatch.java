package io.rebate.gateway;

import com.google.common.collect.Streams;
import io.rebate.core.Json;
import io.rebate.service.flink.FlinkException;
import io.rebate.service.flink.FlinkRest;
import io.rebate.service.flink.Run;
import io.rebate.store.desk.Savepoints;
import io.rebate.store.desk.Savepoints.Savepoint;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The Flink jobs as the gateway sees them. It writes down each savepoint, whoever asked for it. */
final class JobWatch {
  static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final List<String> JOBS = List.of(Run.ORDERS, Run.SETTLEMENT);

  record Checkpoint(Instant at, long durationMillis, long sizeBytes) {}

  /** {@code state} is Flink's in lower case, or {@code absent} for a job that it does not know. */
  record JobView(
      String name,
      String state,
      boolean healthy,
      @Nullable String id,
      @Nullable Instant startedAt,
      int runningTasks,
      int tasks,
      @Nullable Checkpoint lastCheckpoint) {}

  private final Jdbi jdbi;
  private final Optional<FlinkRest> flink;
  private volatile List<String> down = List.of();
  private volatile boolean away;

  JobWatch(Jdbi jdbi, Optional<String> url) {
    this.jdbi = jdbi;
    this.flink = url.map(text -> new FlinkRest(text, TIMEOUT));
  }

  FlinkRest flink() {
    return flink.orElseThrow(() -> new FlinkException("The gateway has no flink.url"));
  }

  /** As of the last look, and none while Flink is away: then nothing is known of them. */
  List<String> down() {
    return down;
  }

  boolean flinkIsAway() {
    return away;
  }

  void look() {
    if (flink.isEmpty()) {
      return;
    }
    List<Run> runs;
    try {
      runs = Run.all(flink());
    } catch (FlinkException e) {
      down = List.of();
      away = true;
      throw e;
    }
    down = JOBS.stream().filter(job -> current(runs, job).filter(Run::isWhole).isEmpty()).toList();
    away = false;
    // The run before the newest may have stopped with a savepoint since the last look.
    runs.stream().filter(run -> run.name().equals(Run.ORDERS)).limit(2).forEach(this::note);
  }

  List<JobView> jobs() {
    List<Run> runs = Run.all(flink());
    return JOBS.stream()
        .map(job ->
            current(runs, job)
                .map(this::view)
                .orElseGet(() -> new JobView(job, "absent", false, null, null, 0, 0, null)))
        .toList();
  }

  /** The job's run that has not ended, else its newest. */
  static Optional<Run> current(List<Run> runs, String job) {
    return runs.stream()
        .filter(run -> run.name().equals(job))
        .min(Comparator.comparing(Run::hasEnded));
  }

  private void note(Run run) {
    JsonNode checkpoints = checkpoints(run);
    Stream.concat(
            Streams.stream(checkpoints.path("history")),
            Stream.of(checkpoints.at("/latest/savepoint")))
        .filter(one -> one.path("is_savepoint").asBoolean() && one.hasNonNull("external_path"))
        .map(one ->
            new Savepoint(
                one.path("external_path").asString(),
                Instant.ofEpochMilli(one.path("trigger_timestamp").asLong()),
                one.path("state_size").asLong()))
        .distinct()
        .forEach(savepoint -> jdbi.useHandle(sql -> Savepoints.add(sql, savepoint)));
  }

  private JobView view(Run run) {
    JsonNode last = checkpoints(run).at("/latest/completed");
    return new JobView(
        run.name(),
        run.state().toLowerCase(Locale.ROOT),
        run.isWhole(),
        run.id(),
        run.started(),
        run.runningTasks(),
        run.tasks(),
        last.isObject()
            ? new Checkpoint(
                Instant.ofEpochMilli(last.path("latest_ack_timestamp").asLong()),
                last.path("end_to_end_duration").asLong(),
                last.path("state_size").asLong())
            : null);
  }

  /** Flink refuses the question for a job that is starting, or that takes no checkpoints. */
  private JsonNode checkpoints(Run run) {
    if (run.state().equals("INITIALIZING")) {
      // Flink would cache its refusal, and give it to other callers after the job has started.
      return Json.MAPPER.missingNode();
    }
    try {
      return flink().get("/jobs/" + run.id() + "/checkpoints");
    } catch (FlinkException _) {
      return Json.MAPPER.missingNode();
    }
  }
}
