package io.rebate.cache.redis;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Which primary holds which keys, and a lane to each. A single server holds every slot. */
final class Topology implements AutoCloseable {
  private static final int SLOTS = 16_384;

  private final RedisOptions options;
  private final int mostQueued;
  private final Map<HostAndPort, Lane> lanes = new ConcurrentHashMap<>();

  /** Where redirects have pointed. A new primary receives keys before it owns a slot. */
  private final Set<HostAndPort> redirectTargets = ConcurrentHashMap.newKeySet();

  private volatile @Nullable Lane[] bySlot = new Lane[1];
  private volatile List<HostAndPort> owners = List.of();
  private List<Range> ranges = List.of();

  private record Range(int firstSlot, int lastSlot, HostAndPort owner) {}

  Topology(RedisOptions options, int mostQueued) {
    this.options = options;
    this.mostQueued = mostQueued;
  }

  boolean isCluster() {
    return bySlot.length > 1;
  }

  @Nullable Lane laneOf(byte[] key) {
    @Nullable Lane[] slots = bySlot;
    return slots[slots.length == 1 ? 0 : JedisClusterCRC16.getSlot(key)];
  }

  Lane redirectedTo(HostAndPort address) {
    redirectTargets.add(address);
    return lane(address);
  }

  List<Lane> ownerLanes() {
    return owners.stream().map(this::lane).toList();
  }

  Collection<Lane> lanes() {
    return lanes.values();
  }

  /** Learns the slots anew, and returns the primaries' identities. Throws unless all serve. */
  Set<String> survey() {
    adopt(askAnyServer());
    Set<String> identities = new HashSet<>();
    for (HostAndPort target : List.copyOf(redirectTargets)) {
      ServerInfo info = lane(target).identify().exceptionally(failure -> null).join();
      if (info == null || !info.isServingPrimary() || owners.contains(target)) {
        redirectTargets.remove(target);
      } else {
        identities.add(info.identity());
      }
    }
    for (var answer : ownerLanes().stream().map(Lane::identify).toList()) {
      ServerInfo info = answer.join();
      if (!info.isServingPrimary()) {
        throw new RedisAway("a server that should be a primary is a replica, or is still loading");
      }
      identities.add(info.identity());
    }
    return Set.copyOf(identities);
  }

  @Override
  public void close() {
    lanes.values().forEach(Lane::close);
  }

  private List<Range> askAnyServer() {
    RuntimeException failure = new RedisAway("no server is known");
    List<HostAndPort> known =
        Stream.concat(options.seeds.stream(), owners.stream())
            .distinct()
            .sorted(comparing(address -> !lane(address).isUp()))
            .toList();
    for (HostAndPort address : known) {
      try {
        return rangesKnownTo(address);
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    throw failure;
  }

  private List<Range> rangesKnownTo(HostAndPort address) {
    Lane lane = lane(address);
    if (!lane.identify().join().isCluster()) {
      return List.of(new Range(0, 0, address));
    }
    if (!Replies.text(askCluster(lane, "INFO")).contains("cluster_state:ok")) {
      throw new RedisAway("the cluster is down, says " + address);
    }
    return Replies.list(askCluster(lane, "SLOTS")).stream()
        .map(range -> range(Replies.list(range), address))
        .sorted(comparingInt(Range::firstSlot))
        .toList();
  }

  private static Object askCluster(Lane lane, String question) {
    var command = new CommandArguments(Protocol.Command.CLUSTER).add(question);
    return lane.send(command, null, false).join();
  }

  private static Range range(List<?> reply, HostAndPort asked) {
    List<?> owner = Replies.list(reply.get(2));
    // No host means the one that was asked.
    String host = owner.get(0) == null ? "" : Replies.text(owner.get(0));
    return new Range(
        (int) Replies.number(reply.get(0)),
        (int) Replies.number(reply.get(1)),
        new HostAndPort(
            host.isEmpty() ? asked.getHost() : host, (int) Replies.number(owner.get(1))));
  }

  private void adopt(List<Range> current) {
    if (current.equals(ranges)) {
      return;
    }
    var slots = new Lane[current.size() == 1 && current.get(0).lastSlot() == 0 ? 1 : SLOTS];
    Set<HostAndPort> addresses = new LinkedHashSet<>();
    for (Range range : current) {
      Arrays.fill(slots, range.firstSlot(), range.lastSlot() + 1, lane(range.owner()));
      addresses.add(range.owner());
    }
    ranges = current;
    owners = List.copyOf(addresses);
    bySlot = slots;
    addresses.addAll(options.seeds);
    addresses.addAll(redirectTargets);
    for (HostAndPort address : List.copyOf(lanes.keySet())) {
      if (!addresses.contains(address)) {
        Objects.requireNonNull(lanes.remove(address)).close();
      }
    }
  }

  private Lane lane(HostAndPort address) {
    return lanes.computeIfAbsent(address, to -> Lane.open(to, options.client, mostQueued));
  }
}
