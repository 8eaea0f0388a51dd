package io.rebate.query.tier;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * Reads of one kind, which share their statements when they wait for a connection together. None
 * waits for company, and none joins statements that have begun: those might predate its lease.
 */
public final class Batch<K, V> {
  private static final int MOST_READS = 64;

  private final BiFunction<Handle, Set<K>, Map<K, V>> statements;
  private final Queue<Read<K, V>> waiting = new ConcurrentLinkedQueue<>();

  private record Read<K, V>(K id, CompletableFuture<V> result) {}

  /** Lends a connection to this many reads. */
  interface Connections<T> {
    T lend(int reads, Function<Handle, T> statements);
  }

  /** The statements must give a value for every id. */
  public Batch(BiFunction<Handle, Set<K>, Map<K, V>> statements) {
    this.statements = statements;
  }

  public V loadAlone(Handle sql, K id) {
    return requireNonNull(statements.apply(sql, Set.of(id)).get(id));
  }

  /** Each read brings a task, so the executor's bound is theirs too. Many tasks find none left. */
  CompletableFuture<V> submit(K id, Executor readers, Connections<Map<K, V>> connections) {
    var read = new Read<>(id, new CompletableFuture<V>());
    waiting.add(read);
    try {
      readers.execute(() -> loadWaiting(connections));
    } catch (RejectedExecutionException e) {
      if (waiting.remove(read)) {
        throw e;
      }
    }
    return read.result();
  }

  private void loadWaiting(Connections<Map<K, V>> connections) {
    List<Read<K, V>> reads = new ArrayList<>();
    Set<K> ids = new HashSet<>();
    while (reads.size() < MOST_READS) {
      Read<K, V> read = waiting.poll();
      if (read == null) {
        break;
      }
      // A read whose time is up while it queues is not run.
      if (!read.result().isDone()) {
        reads.add(read);
        ids.add(read.id());
      }
    }
    if (reads.isEmpty()) {
      return;
    }
    try {
      Map<K, V> values = connections.lend(reads.size(), sql -> statements.apply(sql, ids));
      reads.forEach(read -> read.result().complete(requireNonNull(values.get(read.id()))));
    } catch (RuntimeException e) {
      reads.forEach(read -> read.result().completeExceptionally(e));
    }
  }
}
