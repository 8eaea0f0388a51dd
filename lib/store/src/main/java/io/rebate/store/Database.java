package io.rebate.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import javax.sql.DataSource;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.Arguments;
import org.jdbi.v3.core.statement.StatementExceptions;

/** A pool of connections to MySQL, set up as the store's SQL expects. */
public final class Database implements AutoCloseable {
  /** The database's clock, in milliseconds since the epoch whatever the session's zone. */
  public static final String NOW =
      "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6)) DIV 1000)";

  /** For each statement. A job learns only by this that a connection has gone silent. */
  public static final Duration BOOKING_TIMEOUT = Duration.ofSeconds(10);

  private final HikariDataSource pool;
  private final Jdbi jdbi;

  /**
   * Connects when first used, so a service can start while MySQL is away.
   *
   * @param timeout bounds the wait for a connection, and for each answer
   */
  public Database(String url, int connections, Duration timeout) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setDriverClassName(com.mysql.cj.jdbc.Driver.class.getName());
    config.setDataSourceProperties(driverProperties(timeout));
    config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    config.setMaximumPoolSize(connections);
    config.setConnectionTimeout(Math.max(250, timeout.toMillis()));
    config.setInitializationFailTimeout(-1);
    pool = new HikariDataSource(config);
    jdbi = configured(Jdbi.create(pool));
  }

  public static Properties driverProperties(Duration timeout) {
    Properties properties = new Properties();
    properties.setProperty("connectTimeout", Long.toString(timeout.toMillis()));
    properties.setProperty("socketTimeout", Long.toString(timeout.toMillis()));
    properties.setProperty("characterEncoding", "UTF-8");
    properties.setProperty("rewriteBatchedStatements", "true");
    properties.setProperty("useLocalSessionState", "true");
    return properties;
  }

  /** Works on a connection that the caller opens with {@link #driverProperties}, and closes. */
  public static Jdbi over(ConnectionFactory owner) {
    return configured(
        Jdbi.create(
            new ConnectionFactory() {
              @Override
              public Connection openConnection() throws SQLException {
                Connection connection = owner.openConnection();
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                return connection;
              }

              @Override
              public void closeConnection(Connection connection) {}
            }));
  }

  public static Instant now(Handle sql) {
    return sql.select("SELECT " + NOW + " AS now").map(Row.as(row -> row.time("now"))).one();
  }

  private static Jdbi configured(Jdbi jdbi) {
    return jdbi.registerArgument(Values.ARGUMENTS)
        // Prepared arguments would let Jdbi's own binding of times and enums go first.
        .configure(Arguments.class, arguments -> arguments.setPreparedArgumentsEnabled(false))
        // By default an error quotes the statement's arguments, which may be a payee's account.
        .configure(
            StatementExceptions.class,
            errors -> errors.setMessageRendering(StatementExceptions.MessageRendering.NONE));
  }

  public Jdbi jdbi() {
    return jdbi;
  }

  DataSource dataSource() {
    return pool;
  }

  @Override
  public void close() {
    pool.close();
  }
}
