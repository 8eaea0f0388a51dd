package io.rebate.e2e.drill;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.e2e.drill.Fault.Outcome;
import io.rebate.servers.RedisServer;
import io.rebate.servers.Server;
import io.rebate.servers.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.ClientKillParams;

/** The two ways in which Redis brings deleted values back. */
final class RedisFaults {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final Duration DUMP_AGE = Duration.ofSeconds(3);
  private static final Pattern KEYS_LOADED = Pattern.compile("rdb_last_load_keys_loaded:(\\d+)");

  private RedisFaults() {}

  static List<Fault> all() {
    return List.of(
        new Fault(
            "redis-failover",
            Set.of(Part.REDIS),
            Set.of(),
            (scene, random) -> failOver(scene.rig().stack, random)),
        new Fault(
            "redis-old-dump",
            Set.of(Part.REDIS),
            Set.of(),
            (scene, random) -> restoreOldDump(scene.rig().stack)));
  }

  /** First waits until the cluster is whole, as an earlier fault may have left a replica behind. */
  static List<RedisServer> primaries(LocalStack stack) {
    stack.start(Part.REDIS);
    return runningPrimaries(stack);
  }

  /**
   * Redis 8.8 can hang for good when a primary thaws and finds itself replaced. This does what an
   * operator's liveness check would, and returns the nodes that it has restarted.
   */
  static List<Server> restartHung(LocalStack stack) {
    sleepUninterruptibly(Duration.ofSeconds(1));
    List<Server> hung = nodes(stack).filter(RedisFaults::isSilent).map(Server.class::cast).toList();
    hung.forEach(Server::kill);
    hung.forEach(Server::start);
    return hung;
  }

  private static boolean isSilent(RedisServer node) {
    try (Jedis redis = node.connect()) {
      redis.ping();
      return false;
    } catch (JedisException e) {
      return e instanceof JedisConnectionException;
    }
  }

  /** The replica is cut off first, so it is promoted without the last deletes. */
  private static Outcome failOver(LocalStack stack, Random random) {
    List<RedisServer> before = primaries(stack);
    RedisServer victim = before.get(random.nextInt(before.size()));
    RedisServer heir =
        nodes(stack)
            .filter(node -> info(node, "replication").contains("master_port:" + victim.port()))
            .findAny()
            .orElseThrow();
    try (Jedis replica = heir.connect();
        Jedis primary = victim.connect()) {
      String password = replica.configGet("masterauth").get("masterauth");
      replica.configSet("masterauth", "wrong");
      primary.clientKill(ClientKillParams.clientKillParams().type(ClientType.REPLICA));
      sleepUninterruptibly(Duration.ofSeconds(1));
      victim.kill();
      replica.configSet("masterauth", password);
    }
    Wait.until(heir.name() + " is promoted", LIMIT, () -> runningPrimaries(stack).contains(heir));
    Outcome outcome =
        Outcome.backNow(true, "%s, 1 s behind, took over from %s", heir.name(), victim.name());
    stack.start(Part.REDIS);
    return outcome;
  }

  private static Outcome restoreOldDump(LocalStack stack) {
    List<RedisServer> primaries = primaries(stack);
    for (RedisServer primary : primaries) {
      try (Jedis redis = primary.connect()) {
        redis.save();
      }
    }
    sleepUninterruptibly(DUMP_AGE);
    stack.kill(Part.REDIS);
    stack.start(Part.REDIS);
    long keys =
        primaries.stream()
            .flatMap(node -> KEYS_LOADED.matcher(info(node, "persistence")).results())
            .mapToLong(found -> Long.parseLong(found.group(1)))
            .sum();
    return Outcome.backNow(
        keys > 0, "%,d keys came back from a dump %d s old", keys, DUMP_AGE.toSeconds());
  }

  private static List<RedisServer> runningPrimaries(LocalStack stack) {
    return nodes(stack)
        .filter(node -> node.isRunning() && info(node, "replication").contains("role:master"))
        .toList();
  }

  private static Stream<RedisServer> nodes(LocalStack stack) {
    return stack.servers(Part.REDIS).stream().map(RedisServer.class::cast);
  }

  private static String info(RedisServer node, String section) {
    try (Jedis redis = node.connect()) {
      return redis.info(section);
    }
  }
}
