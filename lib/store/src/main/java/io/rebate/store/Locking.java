package io.rebate.store;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Runs a transaction that takes locks. If its client freezes, or its host or cable is lost, nobody
 * tells MySQL, which by default keeps the locks for eight hours. Here it gives up within seconds.
 */
public final class Locking {
  /** Between two statements. A client that was only slow loses its connection, and repeats. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(5);

  private static final Duration LONGEST_WORK = Duration.ofMinutes(2);

  private static final String SET_LIMITS =
      "SET SESSION wait_timeout = %1$s, net_read_timeout = %1$s, net_write_timeout = %1$s";

  private interface Limits extends AutoCloseable {
    @Override
    void close();
  }

  private Locking() {}

  public static <T> T inTransaction(Jdbi jdbi, Function<Handle, T> work) {
    return inTransaction(jdbi, LONGEST_SILENCE, work);
  }

  static <T> T inTransaction(Jdbi jdbi, Duration longestSilence, Function<Handle, T> work) {
    return jdbi.withHandle(sql -> {
      sql.execute(SET_LIMITS.formatted(longestSilence.toSeconds()));
      // MySQL has no limit for transactions alone, and an idle connection may stay.
      try (Limits _ = () -> sql.execute(SET_LIMITS.formatted("DEFAULT"))) {
        return sql.inTransaction(work::apply);
      }
    });
  }

  /** Lifts the limit for work that may keep a sound client from talking for longer. */
  public static <T> T unhurried(Handle sql, Supplier<T> work) {
    long seconds = sql.select("SELECT @@wait_timeout").mapTo(long.class).one();
    sql.execute("SET SESSION wait_timeout = " + Math.max(seconds, LONGEST_WORK.toSeconds()));
    try (Limits _ = () -> sql.execute("SET SESSION wait_timeout = " + seconds)) {
      return work.get();
    }
  }

  public static void useTransaction(Jdbi jdbi, Consumer<Handle> work) {
    inTransaction(
        jdbi,
        sql -> {
          work.accept(sql);
          return true;
        });
  }
}
