package io.rebate.cli.stack;

import com.google.common.base.Throwables;
import io.rebate.servers.ServerException;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;

/** MySQL for a command, which should fail at once where a service would wait. */
public final class Databases {
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);

  private Databases() {}

  public static Database open(Settings settings, Duration statementLimit) {
    return open(settings, 2, statementLimit);
  }

  public static Database open(Settings settings, int connections, Duration statementLimit) {
    String url = settings.mysql().url();
    try {
      DriverManager.getConnection(url, Database.driverProperties(CONNECT_LIMIT)).close();
    } catch (SQLException e) {
      String cause = Throwables.getRootCause(e).getMessage();
      throw new ServerException("cannot connect to MySQL: " + cause, e);
    }
    return new Database(url, connections, statementLimit);
  }
}
