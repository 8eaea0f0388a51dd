package io.rebate.query.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchTest {
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final List<Set<Integer>> statements = new ArrayList<>();
  private Runnable meanwhile = () -> {};
  private final Batch<Integer, String> batch =
      new Batch<>((sql, ids) -> {
        statements.add(ids);
        meanwhile.run();
        return Maps.toMap(ids, id -> id + " by statement " + statements.size());
      });

  @Test
  void readsThatWaitTogetherShareStatementsOfBoundedSize() {
    List<CompletableFuture<String>> reads = IntStream.range(0, 70).mapToObj(this::read).toList();
    runTasks();

    assertThat(statements).map(Set::size).containsExactly(64, 6);
    assertThat(reads.get(63)).isCompletedWithValue("63 by statement 1");
    assertThat(reads.get(64)).isCompletedWithValue("64 by statement 2");
  }

  @Test
  void aReadNeverGetsTheResultOfAStatementThatBeganBeforeIt() {
    List<CompletableFuture<String>> reads = new ArrayList<>(List.of(read(1), read(1)));
    meanwhile =
        () -> {
          meanwhile = () -> {};
          reads.add(read(1));
        };
    runTasks();

    assertThat(reads)
        .map(CompletableFuture::join)
        .containsExactly("1 by statement 1", "1 by statement 1", "1 by statement 2");
  }

  @Test
  void aReadThatWasRefusedOrHasTimedOutIsNotRun() {
    read(1).cancel(false);
    assertThatThrownBy(() ->
            batch.submit(
                2,
                task -> {
                  throw new RejectedExecutionException();
                },
                (reads, load) -> load.apply(null)))
        .isInstanceOf(RejectedExecutionException.class);
    CompletableFuture<String> third = read(3);
    runTasks();

    assertThat(statements).containsExactly(Set.of(3));
    assertThat(third).isCompleted();
  }

  @Test
  void aFailureReachesEveryReadOfTheStatement() {
    List<CompletableFuture<String>> reads = List.of(read(1), read(2));
    meanwhile =
        () -> {
          throw new IllegalStateException("away");
        };
    runTasks();

    assertThat(reads).allMatch(CompletableFuture::isCompletedExceptionally);
  }

  private CompletableFuture<String> read(int id) {
    return batch.submit(id, tasks::add, (reads, load) -> load.apply(null));
  }

  private void runTasks() {
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
  }
}
