package io.rebate.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class ServersTest {
  @Test
  void mysqlIsDurableAndLetsInOnlyItsAccounts() throws SQLException {
    MySqlServer mysql = TestServers.newMySql();
    String url = mysql.schema("shop");
    String reader = mysql.grant("shop", "reader", "secret", "SELECT");
    execute(url, "CREATE TABLE sale AS SELECT 11 AS day");

    mysql.kill();
    mysql.start();

    assertThat(select(reader, "SELECT day FROM sale")).isEqualTo("11");
    assertThat(
            select(
                url,
                "SELECT CONCAT(@@log_bin + 0, @@sync_binlog, @@innodb_flush_log_at_trx_commit)"))
        .isEqualTo("111");
    assertThat(select(url, "SELECT @@bind_address")).isEqualTo("127.0.0.1");
    assertThatThrownBy(() -> execute(reader, "DELETE FROM sale")).hasMessageContaining("denied");
    assertThatThrownBy(() -> select(mysql.url("", "reader", ""), "SELECT 1"))
        .hasMessageContaining("denied");
    // MySQL words its refusal of an unknown user differently from one start to the next.
    assertThat(select(url, "SELECT COUNT(*) FROM mysql.user WHERE user IN ('root', '')"))
        .isEqualTo("0");
    assertThatThrownBy(() -> select(mysql.url("", "root", ""), "SELECT 1"))
        .isInstanceOf(SQLException.class);
    mysql.kill();
  }

  @Test
  void kafkaServesOnItsAddress() throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", TestServers.kafka()))) {
      admin.createTopics(List.of(new NewTopic("sales", 1, (short) 1))).all().get();

      await().until(() -> admin.listTopics().names().get().contains("sales"));
    }
  }

  @Test
  void redisFreezesResumesAndRestartsFromItsDump() {
    try (RedisServer server = TestServers.newRedis()) {
      try (Jedis redis = server.connect()) {
        redis.set("price", "old");
        redis.save();
        redis.set("price", "new");
        server.freeze();
        redis.getConnection().setSoTimeout(100);
        assertThatThrownBy(redis::ping).isInstanceOf(JedisConnectionException.class);
      }
      server.resume();
      assertThat(price(server)).isEqualTo("new");

      server.restart();

      assertThat(price(server)).isEqualTo("old");
      assertThat(server.log()).content().contains("Received SIGTERM");
    }
  }

  @Test
  void redisClusterFormsAndComesBackAfterAStop() {
    try (RedisCluster cluster = TestServers.newRedisCluster()) {
      assertThat(cluster.primaries()).isEqualTo(cluster.nodes().subList(0, 3));

      cluster.nodes().forEach(Server::stop);
      cluster.start();

      assertThat(cluster.primaries()).hasSize(3);
    }
  }

  private static String price(RedisServer server) {
    try (Jedis redis = server.connect()) {
      return redis.get("price");
    }
  }

  private static void execute(String url, String sql) throws SQLException {
    try (var connection = DriverManager.getConnection(url)) {
      connection.createStatement().execute(sql);
    }
  }

  private static String select(String url, String sql) throws SQLException {
    try (var connection = DriverManager.getConnection(url);
        var rows = connection.createStatement().executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
