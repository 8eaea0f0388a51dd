package io.rebate.servers;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Real servers for tests. The shared ones start on first use, once per JVM; tests keep apart by
 * schema, topic prefix and Redis prefix. Tests run one at a time, so one may freeze or kill a
 * shared server if it leaves it running. The {@code new...} methods give servers that the caller
 * closes. All end with the JVM.
 */
public final class TestServers {
  private static final Supplier<MySqlServer> MYSQL = Suppliers.memoize(TestServers::newMySql);
  private static final Supplier<RedisServer> REDIS = Suppliers.memoize(TestServers::newRedis);
  private static final Supplier<KafkaServer> KAFKA = Suppliers.memoize(TestServers::newKafka);
  private static final Supplier<RedisCluster> CLUSTER =
      Suppliers.memoize(TestServers::newRedisCluster);
  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  private TestServers() {}

  /** The JDBC URL, with credentials, of a new empty schema. */
  public static String mysqlUrl() {
    return MYSQL.get().schema("test" + SCHEMAS.incrementAndGet());
  }

  /**
   * The same schema, once it is migrated, through a new account that has just what {@code
   * conf/mysql-grants.sql} gives to one such as {@code rebate_gateway}.
   */
  public static String mysqlUrlAs(String account, String mysqlUrl) {
    String schema = mysqlUrl.replaceAll(".*/|\\?.*", "");
    String user = schema + "_" + account;
    String password = Secrets.random();
    String grantee = "'" + account + "'@'%'";
    try (Connection admin = DriverManager.getConnection(mysqlUrl);
        Statement sql = admin.createStatement()) {
      sql.execute("SET sql_log_bin = 0");
      sql.execute("CREATE USER '%s'@'%%' IDENTIFIED BY '%s'".formatted(user, password));
      for (String line : Files.readAllLines(Home.conf("mysql-grants.sql"))) {
        if (line.contains(grantee)) {
          sql.execute(line.replace(" rebate.", " " + schema + ".").replace(account, user));
        }
      }
    } catch (IOException | SQLException e) {
      throw new ServerException("the grants could not be applied: " + e.getMessage(), e);
    }
    return mysqlUrl.replaceFirst("//[^@]*@", "//" + user + ":" + password + "@");
  }

  /** As {@code redis://:PASSWORD@HOST:PORT}. */
  public static String redisUrl() {
    return REDIS.get().url();
  }

  /** The bootstrap address. The broker creates no topic by itself. */
  public static String kafka() {
    return KAFKA.get().address();
  }

  public static MySqlServer sharedMySql() {
    return MYSQL.get();
  }

  public static KafkaServer sharedKafka() {
    return KAFKA.get();
  }

  public static RedisCluster redisCluster() {
    return CLUSTER.get();
  }

  public static MySqlServer newMySql() {
    return started(new MySqlServer(Folders.scratch(), Ports.free(1), Secrets.random(), Size.SMALL));
  }

  public static RedisServer newRedis() {
    return started(new RedisServer(Folders.scratch(), Ports.free(1), Secrets.random()));
  }

  private static KafkaServer newKafka() {
    return started(new KafkaServer(Folders.scratch(), Ports.free(KafkaServer.PORTS), Size.SMALL));
  }

  public static RedisCluster newRedisCluster() {
    var cluster =
        new RedisCluster(Folders.scratch(), Ports.free(RedisCluster.PORTS), Secrets.random());
    cluster.start();
    return cluster;
  }

  private static <S extends Server> S started(S server) {
    server.start();
    return server;
  }
}
