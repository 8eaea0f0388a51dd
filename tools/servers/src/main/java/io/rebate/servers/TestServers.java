package io.rebate.servers;

import com.google.common.base.Suppliers;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Real servers for tests. The shared ones start on first use, once per JVM; tests keep apart by
 * schema, topic prefix and Redis prefix. A test that stops or freezes a server takes one of its own
 * from a {@code new...} method, and closes it. All end with the JVM.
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

  /** As {@code redis://:PASSWORD@HOST:PORT}. */
  public static String redisUrl() {
    return REDIS.get().url();
  }

  /** The bootstrap address. The broker creates no topic by itself. */
  public static String kafka() {
    return KAFKA.get().address();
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

  public static KafkaServer newKafka() {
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
