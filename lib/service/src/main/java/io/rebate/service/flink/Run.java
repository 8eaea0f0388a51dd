package io.rebate.service.flink;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** One submission of a job. */
public record Run(
    String id,
    String name,
    String state,
    Instant started,
    int placedTasks,
    int runningTasks,
    int tasks) {
  public static final String ORDERS = "rebate-orders";
  public static final String SETTLEMENT = "rebate-settlement";

  private static final ImmutableSet<String> ENDED =
      ImmutableSet.of("FINISHED", "CANCELED", "FAILED");

  /** Every job that the cluster remembers, newest first. */
  public static List<Run> all(FlinkRest rest) {
    return Streams.stream(rest.get("/jobs/overview").path("jobs"))
        .map(job ->
            new Run(
                job.path("jid").asString(),
                job.path("name").asString(),
                job.path("state").asString(),
                Instant.ofEpochMilli(job.path("start-time").asLong()),
                job.at("/tasks/initializing").asInt() + job.at("/tasks/running").asInt(),
                job.at("/tasks/running").asInt(),
                job.at("/tasks/total").asInt()))
        .sorted(Comparator.comparing(Run::started).thenComparing(Run::id).reversed())
        .toList();
  }

  public boolean hasEnded() {
    return ENDED.contains(state);
  }

  /** Whether every task has a slot. */
  public boolean isPlaced() {
    return tasks > 0 && placedTasks == tasks;
  }

  /** Whether every task runs. */
  public boolean isWhole() {
    return state.equals("RUNNING") && tasks > 0 && runningTasks == tasks;
  }
}
