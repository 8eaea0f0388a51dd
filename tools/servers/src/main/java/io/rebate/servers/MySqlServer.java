package io.rebate.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** MySQL or MariaDB, with the settings of {@code conf/mysql.cnf}. */
public final class MySqlServer extends Server {
  private static final String ADMIN = "admin";

  private static final String SMALL =
      """
      [mysqld]
      innodb-buffer-pool-size = 256M
      loose-innodb-redo-log-capacity = 64M
      innodb-log-buffer-size = 16M
      [mariadb]
      innodb-log-file-size = 64M
      """;

  private final String password;
  private final Size size;

  public MySqlServer(Path root, int port, String password, Size size) {
    super("mysql", root, List.of(port));
    this.password = password;
    this.size = size;
  }

  /** Creates the schema unless it exists, and returns its JDBC URL, with every privilege. */
  public String schema(String schema) {
    execute("CREATE DATABASE IF NOT EXISTS `" + schema + "`");
    return url(schema, ADMIN, password);
  }

  /** Makes an account that has just these privileges on the schema, and returns its JDBC URL. */
  public String grant(String schema, String user, String userPassword, String privileges) {
    String account = "'" + user + "'@'127.0.0.1'";
    execute(
        "CREATE USER IF NOT EXISTS " + account,
        "ALTER USER " + account + " IDENTIFIED BY '" + userPassword + "'",
        "GRANT " + privileges + " ON `" + schema + "`.* TO " + account);
    return url(schema, user, userPassword);
  }

  /** It has no ampersand, so a shell can read it from a file of variables without quotes. */
  public String url(String schema, String user, String userPassword) {
    return "jdbc:mysql://%s:%s@%s/%s?allowPublicKeyRetrieval=true"
        .formatted(user, userPassword, address(), schema);
  }

  @Override
  protected List<String> prepare() throws IOException {
    Path program = Program.MYSQL.locate();
    Path data = folder().resolve("data");
    if (!Files.exists(data)) {
      EmptyMySql.copyTo(data, program);
    }
    String settings =
        Files.readString(Home.conf("mysql.cnf"))
            + localSettings(port())
            + (size == Size.SMALL ? SMALL : "");
    Path accounts = folder().resolve("accounts.sql");
    var command = new ArrayList<String>();
    command.add(program.toString());
    command.add("--defaults-file=" + Secrets.write(folder().resolve("my.cnf"), settings));
    command.add("--datadir=" + data);
    command.add("--init-file=" + Secrets.write(accounts, accountsSql(ADMIN, password)));
    if (Processes.isRoot()) {
      command.add("--user=root");
    }
    return command;
  }

  @Override
  protected boolean answers() throws IOException, SQLException {
    Ports.connect(port());
    try (Connection connection = connect()) {
      return connection.isValid(1);
    }
  }

  private void execute(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new ServerException("mysql could not be set up: " + e.getMessage(), e);
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(url("", ADMIN, password) + "&socketTimeout=30000");
  }

  /** Loopback needs no TLS, and making its certificates would slow the first start. */
  private static String localSettings(int port) {
    return """

    [mysqld]
    port = %d
    socket = mysql.sock
    pid-file = mysql.pid
    secure-file-priv = NULL
    loose-auto-generate-certs = OFF
    loose-sha256-password-auto-generate-rsa-keys = OFF
    [mariadb]
    secure-file-priv = .
    """
        .formatted(port);
  }

  /**
   * Runs before the server takes connections. The built-in roots have no password, so they go.
   * MariaDB names one after the host.
   */
  private static String accountsSql(String user, String userPassword) {
    return """
    SET sql_log_bin = 0;
    CREATE USER IF NOT EXISTS '%1$s'@'127.0.0.1';
    ALTER USER '%1$s'@'127.0.0.1' IDENTIFIED BY '%2$s';
    GRANT ALL ON *.* TO '%1$s'@'127.0.0.1' WITH GRANT OPTION;
    SET @roots = (SELECT GROUP_CONCAT('root@', QUOTE(host)) FROM mysql.user WHERE user = 'root');
    SET @removal = CONCAT('DROP USER IF EXISTS ', COALESCE(@roots, 'root@localhost'));
    PREPARE removal FROM @removal;
    EXECUTE removal;
    """
        .formatted(user, userPassword);
  }
}
