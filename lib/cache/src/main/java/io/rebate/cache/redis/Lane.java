package io.rebate.cache.redis;

import io.rebate.core.message.Epoch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * One connection to one server. Whatever queues up during a round trip shares the next pipeline.
 * Replies are completed on the lane's thread, so what follows them must not block.
 */
final class Lane implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);
  private static final int MOST_IN_PIPELINE = 256;
  private static final CommandArguments ASKING = new CommandArguments(Protocol.Command.ASKING);
  private static final CommandArguments INFO =
      new CommandArguments(Protocol.Command.INFO)
          .addObjects("server", "replication", "persistence");

  /** With an epoch, the command goes only to a primary that the epoch names. */
  private record Request(
      CommandArguments command,
      @Nullable Epoch epoch,
      boolean asking,
      CompletableFuture<Object> reply) {}

  private final HostAndPort address;
  private final JedisClientConfig config;
  private final BlockingQueue<Request> queue;
  private final Thread thread;
  private volatile @Nullable Connection connection;

  /** Who is at the other end of this very connection, if it is a primary and has said so. */
  private volatile @Nullable String identity;

  private volatile long pipelineStartedAtNanos;
  private volatile boolean busy;
  private volatile boolean closed;

  private Lane(HostAndPort address, JedisClientConfig config, int mostQueued) {
    this.address = address;
    this.config = config;
    this.queue = new ArrayBlockingQueue<>(mostQueued);
    this.thread = new Thread(this::run, "redis-" + address);
  }

  static Lane open(HostAndPort address, JedisClientConfig config, int mostQueued) {
    var lane = new Lane(address, config, mostQueued);
    lane.thread.setDaemon(true);
    lane.thread.start();
    return lane;
  }

  CompletableFuture<Object> send(CommandArguments command, @Nullable Epoch epoch, boolean asking) {
    var request = new Request(command, epoch, asking, new CompletableFuture<>());
    enqueue(request);
    return request.reply();
  }

  /** After a failure, the lane refuses an epoch's commands at once until this has succeeded. */
  CompletableFuture<ServerInfo> identify() {
    var request = new Request(INFO, null, false, new CompletableFuture<>());
    // Chained before it is queued, so that it runs on the lane's thread, between two pipelines.
    CompletableFuture<ServerInfo> info =
        request
            .reply()
            .thenApply(reply -> {
              ServerInfo server = ServerInfo.parse(Replies.text(reply));
              identity = server.isServingPrimary() ? server.identity() : null;
              return server;
            });
    enqueue(request);
    return info;
  }

  boolean isUp() {
    return connection != null;
  }

  /** A socket's timeout covers only reads, and a write to a frozen server may block for ever. */
  void cutIfStuck() {
    long limitNanos = 2_000_000L * config.getSocketTimeoutMillis();
    if (busy && System.nanoTime() - pipelineStartedAtNanos > limitNanos) {
      cut();
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    cut();
  }

  private void enqueue(Request request) {
    if (!admits(request)) {
      return;
    }
    if (!queue.offer(request)) {
      refuse(request, "has too many commands waiting");
    } else if (closed && queue.remove(request)) {
      refuse(request, "is no longer in use");
    }
  }

  private boolean admits(Request request) {
    Epoch epoch = request.epoch();
    String primary = identity;
    if (epoch == null || (primary != null && epoch.primaries().contains(primary))) {
      return true;
    }
    refuse(request, primary == null ? "is away" : "is not one of the epoch's primaries");
    return false;
  }

  private void refuse(Request request, String why) {
    request.reply().completeExceptionally(new RedisAway("Redis at " + address + " " + why));
  }

  private void run() {
    List<Request> pipeline = new ArrayList<>();
    try {
      while (!closed) {
        pipeline.add(queue.take());
        queue.drainTo(pipeline, MOST_IN_PIPELINE - 1);
        pipeline.removeIf(request -> !admits(request));
        try {
          exchange(pipeline);
        } catch (RuntimeException e) {
          fail(pipeline, e);
        }
        pipeline.clear();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      fail(pipeline, new RedisAway("Redis at " + address + " is no longer in use"));
    }
  }

  private void exchange(List<Request> pipeline) {
    if (pipeline.isEmpty()) {
      return;
    }
    Connection open = connection;
    if (open == null) {
      open = new Connection(oneSocket(), config);
      connection = open;
    }
    pipelineStartedAtNanos = System.nanoTime();
    busy = true;
    int sent = 0;
    for (Request request : pipeline) {
      if (request.asking()) {
        open.sendCommand(ASKING);
        sent++;
      }
      open.sendCommand(request.command());
      sent++;
    }
    List<Object> replies = open.getMany(sent);
    busy = false;
    int next = 0;
    for (Request request : pipeline) {
      next += request.asking() ? 1 : 0;
      Object reply = replies.get(next++);
      if (reply instanceof JedisDataException refusal) {
        request.reply().completeExceptionally(refusal);
      } else {
        request.reply().complete(reply);
      }
    }
  }

  /** Jedis would reopen a closed socket by itself, perhaps to another server than it identified. */
  private JedisSocketFactory oneSocket() {
    var used = new AtomicBoolean();
    return () -> {
      if (used.getAndSet(true)) {
        throw new RedisAway("Redis at " + address + " did not answer in time");
      }
      return new DefaultJedisSocketFactory(address, config).createSocket();
    };
  }

  private void fail(List<Request> pipeline, RuntimeException cause) {
    identity = null;
    busy = false;
    cut();
    connection = null;
    queue.drainTo(pipeline);
    pipeline.forEach(request -> request.reply().completeExceptionally(cause));
  }

  private void cut() {
    Connection open = connection;
    try {
      if (open != null) {
        open.forceDisconnect();
      }
    } catch (IOException | JedisException e) {
      LOG.debug("The connection to {} did not close cleanly", address, e);
    }
  }
}
