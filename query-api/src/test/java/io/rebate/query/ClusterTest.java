package io.rebate.query;

import static io.rebate.query.Rig.eventually;
import static io.rebate.query.Rig.paid;
import static io.rebate.query.Rig.settled;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.order.Facts;
import io.rebate.servers.RedisCluster;
import io.rebate.servers.RedisServer;
import io.rebate.servers.TestServers;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.exceptions.JedisMovedDataException;
import redis.clients.jedis.params.ClientKillParams;
import redis.clients.jedis.params.MigrateParams;
import redis.clients.jedis.util.JedisClusterCRC16;

class ClusterTest {
  private static RedisCluster cluster;
  private static Rig rig;

  @BeforeAll
  static void start() {
    cluster = TestServers.newRedisCluster();
    rig =
        new Rig(
            "redis.url",
            cluster.url(),
            "redis.timeout",
            "PT1S",
            "cache.lease-wait",
            "PT1S",
            "query.mysql-reads-per-second",
            "500");
  }

  @AfterAll
  static void stop() {
    rig.close();
    cluster.nodes().forEach(RedisServer::kill);
  }

  @Test
  void everyPrimaryIsFilledAndEvicted() {
    rig.book(IntStream.range(1, 31).mapToObj(i -> paid("A" + i, i)).toArray(Facts[]::new));
    for (int user = 1; user <= 30; user++) {
      assertThat(rig.a.get(balance(user)).tier()).isEqualTo("mysql");
      assertThat(rig.b.get(balance(user)).tier()).isEqualTo("redis");
    }
    assertThat(cluster.primaries()).allMatch(primary -> ask(primary, Jedis::dbSize) > 0);

    rig.book(IntStream.range(1, 31).mapToObj(i -> settled("A" + i, i)).toArray(Facts[]::new));

    assertThat(IntStream.range(1, 31))
        .allMatch(i -> rig.b.get(balance(i)).number("availableFen") == 600);
  }

  @Test
  void aSlotThatIsHalfMovedIsReadAndEvictedOnBothSides() {
    rig.book(paid("B1", 50));
    List<String> paths = List.of(balance(50), "/v1/users/50/orders");
    paths.forEach(rig.a::get);
    RedisServer other =
        cluster.primaries().stream().filter(node -> !node.equals(ownerOf(50))).findAny().get();
    var move = Move.begin(50, other);
    eventually(() -> move.keysLeft().size() == 2);
    move.carry(List.of(rig.keys.balance(50)));
    assertThat(paths).allMatch(path -> rig.b.get(path).tier().equals("redis"));

    rig.book(settled("B1", 50));

    assertThat(rig.b.get(paths.get(0)).number("availableFen")).isEqualTo(600);
    assertThat(rig.b.get(paths.get(1)).each("status")).containsExactly("settled");
    assertThat(paths).allMatch(path -> rig.a.get(path).tier().equals("redis"));
    move.finish();
  }

  @Test
  @Tag("slow")
  void slotsMoveUnderTrafficWithinOneEpoch() {
    rig.awaitQuiet();
    double epochs = Node.metric(rig.writer.port(), "rebate_writer_epochs_total");
    try (var traffic = new Traffic(rig)) {
      // One receiver at a time: slots that cross each other can leave Redis unsure of an owner.
      for (RedisServer to : cluster.primaries()) {
        traffic
            .users()
            .filter(u -> !ownerOf(u).equals(to))
            .forEach(u -> Move.begin(u, to).finish());
        traffic.outlastThePromise();
      }
    }
    assertThat(Node.metric(rig.writer.port(), "rebate_writer_epochs_total")).isEqualTo(epochs);
  }

  @Test
  @Tag("slow")
  void aPromotedReplicaThatMissedADeleteIsNotBelieved() {
    rig.book(paid("D1", 60));
    rig.a.get(balance(60));
    RedisServer primary = ownerOf(60);
    RedisServer replica = replicaOf(primary);
    eventually(() -> keysOfUser(replica, 60) == 1);
    // The replica can no longer log in, and so falls behind.
    String password = password(primary);
    ask(replica, redis -> redis.configSet("masterauth", "wrong"));
    ask(
        primary,
        redis -> redis.clientKill(ClientKillParams.clientKillParams().type(ClientType.REPLICA)));
    rig.book(settled("D1", 60));

    try (var traffic = new Traffic(rig)) {
      primary.kill();
      eventually(() -> cluster.primaries().contains(replica));
      assertThat(keysOfUser(replica, 60)).isEqualTo(1);
      traffic.outlastThePromise();
    }

    assertThat(rig.b.get(balance(60)).number("availableFen")).isEqualTo(600);
    assertThat(rig.a.get(balance(60)).tier()).isEqualTo("redis");
    ask(replica, redis -> redis.configSet("masterauth", password));
    cluster.start();
  }

  @Test
  @Tag("slow")
  void aFrozenPrimaryIsReplacedAndWakesUp() {
    RedisServer primary = cluster.primaries().get(0);
    RedisServer replica = replicaOf(primary);
    try (var traffic = new Traffic(rig)) {
      primary.freeze();
      eventually(() -> ask(replica, Jedis::role).get(0).equals("master"));
      traffic.outlastThePromise();
      primary.resume();
      traffic.outlastThePromise();
    }
    cluster.start();
  }

  /** A user's slot on its way to another primary, step by step as {@code redis-cli} does it. */
  private record Move(int slot, RedisServer from, RedisServer to) {
    static Move begin(long userId, RedisServer to) {
      int slot = slotOf(userId);
      RedisServer from = ownerOf(userId);
      ask(to, redis -> redis.clusterSetSlotImporting(slot, id(from)));
      ask(from, redis -> redis.clusterSetSlotMigrating(slot, id(to)));
      return new Move(slot, from, to);
    }

    List<String> keysLeft() {
      return ask(from, redis -> redis.clusterGetKeysInSlot(slot, 100));
    }

    void carry(List<String> keys) {
      var login = MigrateParams.migrateParams().auth(password(to));
      ask(
          from,
          redis ->
              redis.migrate("127.0.0.1", to.port(), 5_000, login, keys.toArray(String[]::new)));
    }

    void finish() {
      for (List<String> keys = keysLeft(); !keys.isEmpty(); keys = keysLeft()) {
        carry(keys);
      }
      ask(to, redis -> redis.clusterSetSlotNode(slot, id(to)));
      cluster
          .primaries()
          .forEach(node -> ask(node, redis -> redis.clusterSetSlotNode(slot, id(to))));
    }
  }

  private static RedisServer ownerOf(long userId) {
    String key = rig.keys.balance(userId);
    RedisServer any = cluster.primaries().get(0);
    try {
      ask(any, redis -> redis.exists(key));
      return any;
    } catch (JedisMovedDataException moved) {
      return cluster.nodes().stream()
          .filter(node -> node.port() == moved.getTargetNode().getPort())
          .findFirst()
          .orElseThrow();
    }
  }

  private static RedisServer replicaOf(RedisServer primary) {
    String link = "master_port:" + primary.port();
    return cluster.nodes().stream()
        .filter(node -> ask(node, redis -> redis.info("replication")).contains(link))
        .findFirst()
        .orElseThrow();
  }

  private static long keysOfUser(RedisServer node, long userId) {
    return ask(node, redis -> redis.clusterCountKeysInSlot(slotOf(userId)));
  }

  private static int slotOf(long userId) {
    return JedisClusterCRC16.getSlot(Long.toString(userId));
  }

  private static String id(RedisServer node) {
    return ask(node, Jedis::clusterMyId);
  }

  private static String password(RedisServer node) {
    return URI.create(node.url()).getUserInfo().substring(1);
  }

  private static <T> T ask(RedisServer node, Function<Jedis, T> question) {
    try (Jedis redis = node.connect()) {
      return question.apply(redis);
    }
  }

  private static String balance(long userId) {
    return "/v1/users/" + userId + "/balance";
  }
}
