package io.rebate.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rebate.cli.stack.LocalStack;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import redis.clients.jedis.Jedis;

/** A baseline thread's own connections, set up for many small transactions. */
public final class Clients {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());

  private Clients() {}

  /** Runs each task on a thread of its own, and fails if one does. */
  public static <T> List<T> together(List<Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    List<T> results = new ArrayList<>();
    for (Future<T> task : THREADS.invokeAll(tasks)) {
      results.add(task.get());
    }
    return results;
  }

  public static Jedis redis(LocalStack stack) {
    return new Jedis(URI.create(requireNonNull(stack.env().get("REBATE_REDIS_URL"))));
  }

  /** The same other keys for every side: an empty Redis would answer deletes without looking. */
  public static void refillRedis(LocalStack stack) {
    try (Jedis redis = redis(stack)) {
      redis.flushAll();
      redis.eval("for i = 1, 100000 do redis.call('SET', 'other:' .. i, i) end");
    }
  }

  public static Connection mysql(LocalStack stack) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("useServerPrepStmts", "true");
    properties.setProperty("useLocalSessionState", "true");
    Connection mysql = DriverManager.getConnection(stack.settings().mysql().url(), properties);
    mysql.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    mysql.setAutoCommit(false);
    return mysql;
  }

  public static int update(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement.executeUpdate();
  }
}
