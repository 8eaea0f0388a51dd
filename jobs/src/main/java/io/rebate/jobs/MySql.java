package io.rebate.jobs;

import io.rebate.store.Database;
import java.io.Serializable;
import java.sql.SQLException;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.datasource.connections.JdbcConnectionProvider;
import org.apache.flink.connector.jdbc.datasource.connections.SimpleJdbcConnectionProvider;
import org.jdbi.v3.core.Jdbi;

/** Where the books are. Each subtask opens its own connection, through the JDBC connector. */
record MySql(String url) implements Serializable {

  /** One subtask's connection. It is replaced when the server has dropped it while it was idle. */
  record Session(Jdbi jdbi, JdbcConnectionProvider provider) implements AutoCloseable {
    @Override
    public void close() {
      provider.closeConnection();
    }
  }

  JdbcConnectionOptions options() {
    var options =
        new JdbcConnectionOptions.JdbcConnectionOptionsBuilder()
            .withUrl(url)
            .withDriverName(com.mysql.cj.jdbc.Driver.class.getName())
            .withConnectionCheckTimeoutSeconds(5);
    Database.driverProperties(Database.BOOKING_TIMEOUT)
        .forEach((name, value) -> options.withProperty((String) name, (String) value));
    return options.build();
  }

  Session open() {
    JdbcConnectionProvider provider = new SimpleJdbcConnectionProvider(options());
    Jdbi jdbi =
        Database.over(
            () -> {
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

  /** The URL may hold a password. */
  @Override
  public String toString() {
    return "MySQL";
  }
}
