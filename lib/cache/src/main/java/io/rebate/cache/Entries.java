package io.rebate.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.cache.Entry.Shape;
import io.rebate.cache.redis.Call;
import io.rebate.cache.redis.Redis;
import io.rebate.cache.redis.Replies;
import io.rebate.cache.redis.Script;
import io.rebate.core.message.Epoch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** A query node's side of Redis: it reads entries, and writes one only under a lease. */
public final class Entries {
  private static final byte[] EPOCH = bytes("epoch");
  private static final byte[] VERSION = bytes("version");
  private static final byte[] NOTE = bytes("note");
  private static final byte[] ANSWER = bytes("answer");
  private static final byte[] REFRESH_AT = bytes("refreshAt");

  /** An entry of the reader's epoch, and whether its logical expiry has passed. */
  public record Found(Entry entry, boolean isDue) {}

  /** The right to fill one key, until the key is deleted or the time is up. */
  public record Lease(Epoch epoch, String key, String token) {}

  private final Redis redis;
  private final long leaseMillis;

  public Entries(Redis redis, Duration leaseTime) {
    this.redis = redis;
    this.leaseMillis = leaseTime.toMillis();
  }

  /** One plain command, since a script would cost Redis several times as much for each hit. */
  public CompletableFuture<Optional<Found>> read(Epoch epoch, String key, Shape shape) {
    return switch (shape) {
      case HASH -> {
        var fields = List.of(bytes(key), EPOCH, VERSION, NOTE, ANSWER, REFRESH_AT);
        yield redis
            .send(epoch, Call.of(Protocol.Command.HMGET, fields))
            .thenApply(reply -> fromHash(epoch, Replies.list(reply)));
      }
      case ZSET -> {
        var all = List.of(bytes(key), bytes("0"), bytes("-1"), bytes("REV"));
        yield redis
            .send(epoch, Call.of(Protocol.Command.ZRANGE, all))
            .exceptionally(Entries::nothingIfLeased)
            .thenApply(reply -> fromZSet(epoch, Replies.list(reply)));
      }
    };
  }

  /** Empty if another reader holds the lease, or has filled in this version or a newer. */
  public CompletableFuture<Optional<Lease>> lease(Epoch epoch, String key, long leastVersion) {
    return acquire(Scripts.LEASE, epoch, key, leaseMillis, leastVersion);
  }

  /** A lease to reload an entry that is due, which others go on reading meanwhile. */
  public CompletableFuture<Optional<Lease>> leaseRefresh(Epoch epoch, String key) {
    long now = System.currentTimeMillis();
    return acquire(Scripts.LEASE_REFRESH, epoch, key, now, now + leaseMillis);
  }

  /** False if the lease is gone: the entry may be old already, and is not written. */
  public CompletableFuture<Boolean> fill(Lease lease, Shape shape, Entry entry, Lifetime lifetime) {
    List<Object> arguments = new ArrayList<>();
    Collections.addAll(arguments, Lifetime.jitteredMillis(lifetime.redis()), entry.version());
    arguments.addAll(
        switch (shape) {
          case HASH -> asHash(lease.epoch(), entry, lifetime);
          case ZSET -> asZSet(lease.epoch(), entry);
        });
    return run(Scripts.FILL, lease, arguments);
  }

  /** Lets another reader try at once. */
  public CompletableFuture<Boolean> release(Lease lease) {
    return run(Scripts.RELEASE, lease, List.of());
  }

  private CompletableFuture<Optional<Lease>> acquire(
      Script script, Epoch epoch, String key, Object... arguments) {
    var lease = new Lease(epoch, key, Long.toHexString(ThreadLocalRandom.current().nextLong()));
    return run(script, lease, List.of(arguments))
        .thenApply(granted -> granted ? Optional.of(lease) : Optional.empty());
  }

  private CompletableFuture<Boolean> run(Script script, Lease lease, List<Object> further) {
    List<Object> arguments = new ArrayList<>(List.of(lease.epoch().id(), lease.token()));
    arguments.addAll(further);
    return redis
        .send(lease.epoch(), script.call(List.of(bytes(lease.key())), arguments))
        .thenApply(reply -> Replies.number(reply) == 1);
  }

  private static List<Object> asHash(Epoch epoch, Entry entry, Lifetime lifetime) {
    List<Object> write = new ArrayList<>();
    Collections.addAll(write, "HSET", EPOCH, epoch.id(), VERSION, entry.version());
    Collections.addAll(write, NOTE, entry.note());
    if (!entry.parts().isEmpty()) {
      Collections.addAll(write, ANSWER, entry.parts().get(0));
    }
    if (lifetime.expiresLogically()) {
      long refreshAt = System.currentTimeMillis() + Lifetime.jitteredMillis(lifetime.refresh());
      Collections.addAll(write, REFRESH_AT, refreshAt);
    }
    return write;
  }

  private static Optional<Found> fromHash(Epoch epoch, List<?> fields) {
    if (fields.get(1) == null || !Replies.text(fields.get(0)).equals(epoch.id())) {
      return Optional.empty();
    }
    List<byte[]> parts = fields.get(3) == null ? List.of() : List.of((byte[]) fields.get(3));
    var entry = new Entry(Replies.number(fields.get(1)), Replies.text(fields.get(2)), parts);
    Object refreshAt = fields.get(4);
    boolean isDue = refreshAt != null && Replies.number(refreshAt) <= System.currentTimeMillis();
    return Optional.of(new Found(entry, isDue));
  }

  private static List<Object> asZSet(Epoch epoch, Entry entry) {
    String header = epoch.id() + " " + entry.version() + " " + entry.note();
    List<Object> write = new ArrayList<>(List.of("ZADD", "-inf", header));
    for (byte[] member : entry.parts()) {
      Collections.addAll(write, Entry.score(member), member);
    }
    return write;
  }

  private static Optional<Found> fromZSet(Epoch epoch, List<?> members) {
    if (members.isEmpty()) {
      return Optional.empty();
    }
    String[] header = Replies.text(members.getLast()).split(" ", 3);
    if (!header[0].equals(epoch.id())) {
      return Optional.empty();
    }
    List<byte[]> parts =
        members.stream().limit(members.size() - 1).map(byte[].class::cast).toList();
    return Optional.of(new Found(new Entry(Long.parseLong(header[1]), header[2], parts), false));
  }

  /** While it is leased, a ZSet's key is a Hash. */
  private static Object nothingIfLeased(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof JedisDataException
        && String.valueOf(cause.getMessage()).startsWith("WRONGTYPE")) {
      return List.of();
    }
    throw new CompletionException(cause);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
