package io.rebate.cli.flink;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a job is started.
 *
 * @param jarId of a jar on the cluster
 * @param arguments by name, without the dashes; they win over those that the settings give
 * @param state a savepoint or a checkpoint to resume from
 * @param claimsState whether Flink takes that state over, and deletes it when it is outdated
 */
public record Launch(
    String jarId,
    int parallelism,
    ImmutableMap<String, String> arguments,
    @Nullable String state,
    boolean claimsState) {

  public static Launch of(String jarId, int parallelism) {
    return new Launch(jarId, parallelism, ImmutableMap.of(), null, false);
  }

  public Launch withJar(String newJarId) {
    return new Launch(newJarId, parallelism, arguments, state, claimsState);
  }

  public Launch withParallelism(int subtasks) {
    return new Launch(jarId, subtasks, arguments, state, claimsState);
  }

  public Launch withArguments(Map<String, String> more) {
    var all = ImmutableMap.<String, String>builder().putAll(arguments).putAll(more);
    return new Launch(jarId, parallelism, all.buildKeepingLast(), state, claimsState);
  }

  /** The savepoint stays as it is, and can be used again. */
  public Launch fromSavepoint(String savepoint) {
    return new Launch(jarId, parallelism, arguments, savepoint, false);
  }

  public Launch fromCheckpoint(String checkpoint) {
    return new Launch(jarId, parallelism, arguments, checkpoint, true);
  }
}
