package io.rebate.cache.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rebate.core.message.Epoch;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * A pipelined client for one Redis or a cluster, which never blocks its caller.
 *
 * <p>It is built on Jedis's bare connections because it must know which run of which server is
 * behind each: Jedis's own clients reconnect unseen, and their pipelines follow no redirect.
 */
public final class Redis implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Redis.class);
  private static final long SURVEY_MILLIS = 250;
  private static final int MOST_RESENDS = 4;

  private final Topology topology;
  private final ScheduledExecutorService timers =
      Executors.newScheduledThreadPool(
          2, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("redis-watch-%d").build());
  private volatile Set<String> primaries = Set.of();
  private String lastTrouble = "";

  /** One primary, for commands that have no key. */
  public interface Primary {
    CompletableFuture<Object> send(CommandArguments command);
  }

  private Redis(Topology topology) {
    this.topology = topology;
  }

  /**
   * Returns also if Redis is away, and keeps looking for it. Throws if it refuses the credentials.
   *
   * @param mostQueued commands that may wait for each primary; further ones fail at once
   */
  @SuppressWarnings("FutureReturnValueIgnored") // neither task throws
  public static Redis connect(RedisOptions options, int mostQueued) {
    var redis = new Redis(new Topology(options, mostQueued));
    try {
      redis.primaries = redis.topology.survey();
    } catch (RuntimeException e) {
      if (Throwables.getRootCause(e) instanceof JedisAccessControlException refusal) {
        redis.close();
        throw new IllegalArgumentException(
            "Redis refuses the credentials in redis.url: " + refusal.getMessage());
      }
      redis.report(e);
    }
    redis.timers.scheduleWithFixedDelay(redis::survey, SURVEY_MILLIS, SURVEY_MILLIS, MILLISECONDS);
    redis.timers.scheduleWithFixedDelay(
        () -> redis.topology.lanes().forEach(Lane::cutIfStuck), 0, SURVEY_MILLIS, MILLISECONDS);
    return redis;
  }

  /** The identities of all the primaries a moment ago, or none if any did not serve. */
  public Set<String> primaries() {
    return primaries;
  }

  /** Whether the keys of one command must share a slot. */
  public boolean isCluster() {
    return topology.isCluster();
  }

  /** Fails, unsent, unless the key's primary is one that the epoch names. */
  public CompletableFuture<Object> send(Epoch epoch, Call call) {
    Lane lane = topology.laneOf(call.key);
    if (lane == null) {
      return CompletableFuture.failedFuture(new RedisAway("no primary is known for the key"));
    }
    return send(epoch, call, lane, call.command, false, MOST_RESENDS);
  }

  public List<Primary> eachPrimary() {
    return topology.ownerLanes().stream()
        .<Primary>map(lane -> command -> lane.send(command, null, false))
        .toList();
  }

  @Override
  public void close() {
    timers.shutdownNow();
    try {
      // A survey in progress could open another lane.
      topology.close();
      timers.awaitTermination(5_000, MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    topology.close();
  }

  private CompletableFuture<Object> send(
      Epoch epoch, Call call, Lane lane, CommandArguments command, boolean asking, int resends) {
    return lane.send(command, epoch, asking)
        .exceptionallyCompose(failure -> {
          if (resends > 0 && failure instanceof JedisRedirectionException redirect) {
            Lane target = topology.redirectedTo(redirect.getTargetNode());
            boolean migrating = redirect instanceof JedisAskDataException;
            return send(epoch, call, target, command, migrating, resends - 1);
          }
          if (resends > 0
              && failure instanceof JedisNoScriptException
              && call.withScriptSource != null) {
            return send(epoch, call, lane, call.withScriptSource.get(), asking, resends - 1);
          }
          return CompletableFuture.failedFuture(failure);
        });
  }

  private void survey() {
    try {
      primaries = topology.survey();
      if (!lastTrouble.isEmpty()) {
        LOG.info("Redis answers again");
        lastTrouble = "";
      }
    } catch (RuntimeException e) {
      primaries = Set.of();
      report(e);
    }
  }

  private void report(RuntimeException failure) {
    String trouble = Throwables.getRootCause(failure).toString();
    if (!trouble.equals(lastTrouble) && !timers.isShutdown()) {
      LOG.warn("Redis does not serve: {}", trouble);
    }
    lastTrouble = trouble;
  }
}
