package io.rebate.servers;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** Three primaries and a replica of each, {@code redis-1} to {@code redis-6}. */
public final class RedisCluster implements AutoCloseable {
  private static final int PRIMARIES = 3;
  private static final int NODES = 2 * PRIMARIES;
  private static final int SLOTS = 16_384;
  private static final Duration LIMIT = Duration.ofSeconds(60);

  /** Six for clients, then six for the cluster's bus. */
  public static final int PORTS = 2 * NODES;

  private final List<RedisServer> nodes;

  public RedisCluster(Path root, int firstPort, String password) {
    nodes =
        IntStream.range(0, NODES)
            .mapToObj(i ->
                new RedisServer(
                    "redis-" + (i + 1),
                    root,
                    List.of(firstPort + i, firstPort + NODES + i),
                    password,
                    settings(firstPort + NODES + i)))
            .toList();
  }

  /** At first, the first three are the primaries, and node {@code i + 3} replicates node i. */
  public List<RedisServer> nodes() {
    return nodes;
  }

  /** The running nodes that are primaries now. */
  public List<RedisServer> primaries() {
    return nodes.stream().filter(node -> node.isRunning() && isPrimary(node)).toList();
  }

  /** The first node's URL, from which a client finds the others. */
  public String url() {
    return nodes.getFirst().url();
  }

  /** Starts the nodes, joins them if they are new, and returns when each knows the whole. */
  public void start() {
    nodes.forEach(Server::launch);
    nodes.forEach(Server::awaitReady);
    for (int i = 0; i < PRIMARIES; i++) {
      claimSlots(i);
    }
    for (int i = 0; i < NODES; i++) {
      meetOthers(i);
    }
    for (int i = 0; i < PRIMARIES; i++) {
      follow(nodes.get(PRIMARIES + i), nodes.get(i));
    }
    Wait.until("the Redis cluster is whole", LIMIT, () -> nodes.stream().allMatch(this::isSettled));
  }

  @Override
  public void close() {
    nodes.forEach(Server::close);
  }

  private void claimSlots(int primary) {
    try (Jedis redis = nodes.get(primary).connect()) {
      if (redis.clusterInfo().contains("cluster_slots_assigned:0\r")) {
        redis.clusterSetConfigEpoch(primary + 1);
        redis.clusterAddSlotsRange(
            SLOTS * primary / PRIMARIES, SLOTS * (primary + 1) / PRIMARIES - 1);
      }
    }
  }

  /** Every pair meets, which is seconds quicker than gossip. */
  private void meetOthers(int node) {
    try (Jedis redis = nodes.get(node).connect()) {
      for (RedisServer other : nodes.subList(0, node)) {
        redis.sendCommand(
            Protocol.Command.CLUSTER,
            "MEET",
            Ports.HOST,
            String.valueOf(other.port()),
            String.valueOf(other.port() + NODES));
      }
    }
  }

  /** After a failover the two have changed places, and are left so. */
  private static void follow(RedisServer replica, RedisServer primary) {
    boolean isIdle =
        ask(replica, Jedis::clusterNodes)
            .lines()
            .anyMatch(line -> line.contains("myself,master") && line.endsWith("connected"));
    if (isIdle) {
      String id = ask(primary, Jedis::clusterMyId);
      Wait.until(
          replica.name() + " follows " + primary.name(),
          LIMIT,
          () -> ask(replica, redis -> redis.clusterReplicate(id)).equals("OK"));
    }
  }

  private boolean isSettled(RedisServer node) {
    try (Jedis redis = node.connect()) {
      String info = redis.clusterInfo();
      return info.contains("cluster_state:ok")
          && info.contains("cluster_slots_ok:" + SLOTS)
          && redis.clusterNodes().lines().filter(line -> line.contains("slave")).count()
              == NODES - PRIMARIES
          && !redis.info("replication").contains("master_link_status:down");
    }
  }

  private static boolean isPrimary(RedisServer node) {
    return ask(node, redis -> redis.info("replication")).contains("role:master");
  }

  private static String ask(RedisServer node, Function<Jedis, String> question) {
    try (Jedis redis = node.connect()) {
      return question.apply(redis);
    }
  }

  private static String settings(int busPort) {
    return """
    cluster-enabled yes
    cluster-port %d
    cluster-node-timeout 2000
    cluster-require-full-coverage no
    cluster-allow-replica-migration no
    repl-diskless-sync-delay 0
    repl-diskless-load swapdb
    maxmemory 170mb
    """
        .formatted(busPort);
  }
}
