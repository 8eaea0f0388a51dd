package io.rebate.jobs;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.jdbc.AbandonedConnectionCleanupThread;
import io.rebate.store.Database;
import java.io.Serializable;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.datasource.connections.JdbcConnectionProvider;
import org.apache.flink.connector.jdbc.datasource.connections.SimpleJdbcConnectionProvider;
import org.jdbi.v3.core.Jdbi;

/** Where the books are. Each subtask opens its own connection, through the JDBC connector. */
record MySql(String url) implements Serializable {
  @SuppressWarnings("UnusedException") // The driver's message quotes the URL, password and all.
  MySql {
    try {
      ConnectionUrl.getConnectionUrlInstance(url, null);
    } catch (RuntimeException _) {
      throw new IllegalArgumentException(
          "--mysql-url must be like jdbc:mysql://USER:PASSWORD@HOST:3306/SCHEMA, percent-encoded");
    }
  }

  /** One subtask's connection. It is replaced when the server has dropped it while it was idle. */
  record Session(Jdbi jdbi, JdbcConnectionProvider provider) implements AutoCloseable {
    @Override
    public void close() {
      provider.closeConnection();
    }
  }

  JdbcConnectionOptions options(Duration timeout) {
    var options =
        new JdbcConnectionOptions.JdbcConnectionOptionsBuilder()
            .withUrl(url)
            .withDriverName(com.mysql.cj.jdbc.Driver.class.getName())
            .withConnectionCheckTimeoutSeconds(5);
    Database.driverProperties(timeout)
        .forEach((name, value) -> options.withProperty((String) name, (String) value));
    return options.build();
  }

  Session open() {
    JdbcConnectionProvider provider =
        new SimpleJdbcConnectionProvider(options(Database.BOOKING_TIMEOUT));
    Jdbi jdbi =
        Database.over(() -> {
          try {
            return provider.isConnectionValid()
                ? provider.getOrEstablishConnection()
                : provider.reestablishConnection();
          } catch (ClassNotFoundException e) {
            throw new SQLException(e);
          }
        });
    return new Session(jdbi, provider);
  }

  /**
   * The driver's registration and its thread would keep all of an ended job's classes in memory, so
   * that a TaskManager ran out of metaspace after some upgrades.
   */
  static void releaseDriverWithJob(RuntimeContext task) {
    ClassLoader jar = MySql.class.getClassLoader();
    if (!jar.equals(RuntimeContext.class.getClassLoader())) {
      task.registerUserCodeClassLoaderReleaseHookIfAbsent("mysql", () -> releaseDriver(jar));
    }
  }

  private static void releaseDriver(ClassLoader jar) {
    AbandonedConnectionCleanupThread.uncheckedShutdown();
    for (Driver driver : DriverManager.drivers().toList()) {
      if (jar.equals(driver.getClass().getClassLoader())) {
        try {
          DriverManager.deregisterDriver(driver);
        } catch (SQLException e) {
          throw new IllegalStateException(e);
        }
      }
    }
  }

  /** The URL may hold a password. */
  @Override
  public String toString() {
    return "MySQL";
  }
}
