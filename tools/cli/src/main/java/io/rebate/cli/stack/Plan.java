package io.rebate.cli.stack;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.rebate.cli.flink.Job;
import io.rebate.servers.Folders;
import io.rebate.servers.Ports;
import io.rebate.servers.Size;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/**
 * What a {@link LocalStack} starts, and where.
 *
 * @param parts started at first; any other can be started later. MySQL and Kafka always are.
 * @param jobs deployed at first, if Flink is among the parts
 * @param variables settings for every part, as in the environment: {@code REBATE_NETWORKS}
 * @param mysqlRelays for some parts, a port through which they reach MySQL in place of its own
 */
public record Plan(
    Path folder,
    int portBase,
    Size size,
    boolean redisCluster,
    ImmutableSet<Part> parts,
    ImmutableSet<Job> jobs,
    ImmutableMap<String, String> variables,
    boolean secondQueryNode,
    ImmutableMap<Part, Integer> mysqlRelays) {
  public static final int PORTS = 50;

  /** Everything, at full size. */
  public static Plan of(Path folder, int portBase) {
    return new Plan(
        folder.toAbsolutePath().normalize(),
        portBase,
        Size.FULL,
        false,
        ImmutableSet.copyOf(Part.values()),
        ImmutableSet.copyOf(Job.values()),
        ImmutableMap.of(),
        false,
        ImmutableMap.of());
  }

  /** Everything, small, on free ports, in a folder that is removed when this JVM ends. */
  public static Plan scratch() {
    return of(Folders.scratch(), Ports.free(PORTS)).withSize(Size.SMALL);
  }

  public Plan withSize(Size newSize) {
    return new Plan(
        folder,
        portBase,
        newSize,
        redisCluster,
        parts,
        jobs,
        variables,
        secondQueryNode,
        mysqlRelays);
  }

  public Plan withRedisCluster(boolean cluster) {
    return new Plan(
        folder, portBase, size, cluster, parts, jobs, variables, secondQueryNode, mysqlRelays);
  }

  public Plan without(Part... left) {
    var rest = Sets.difference(parts, ImmutableSet.copyOf(left)).immutableCopy();
    return new Plan(
        folder, portBase, size, redisCluster, rest, jobs, variables, secondQueryNode, mysqlRelays);
  }

  /** Just these jobs, or none. */
  public Plan withJobs(Job... chosen) {
    var only = Sets.immutableEnumSet(Arrays.asList(chosen));
    return new Plan(
        folder, portBase, size, redisCluster, parts, only, variables, secondQueryNode, mysqlRelays);
  }

  public Plan withVariables(Map<String, String> more) {
    var all = ImmutableMap.<String, String>builder().putAll(variables).putAll(more);
    return new Plan(
        folder,
        portBase,
        size,
        redisCluster,
        parts,
        jobs,
        all.buildKeepingLast(),
        secondQueryNode,
        mysqlRelays);
  }

  public Plan withSecondQueryNode() {
    return new Plan(
        folder, portBase, size, redisCluster, parts, jobs, variables, true, mysqlRelays);
  }

  public Plan withMySqlRelays(Map<Part, Integer> ports) {
    var relays = ImmutableMap.copyOf(ports);
    return new Plan(
        folder, portBase, size, redisCluster, parts, jobs, variables, secondQueryNode, relays);
  }

  /** A part's first port. Flink takes three, Kafka two and a Redis cluster twelve. */
  public int port(Part part) {
    return portBase
        + switch (part) {
          case GATEWAY -> 0;
          case QUERY_API -> 1;
          case CACHE_WRITER -> 2;
          case FLINK -> 3;
          case MYSQL -> 6;
          case KAFKA -> 7;
          case REDIS -> 10;
        };
  }

  int secondQueryPort() {
    return portBase + 9;
  }

  String url(Part part) {
    return "http://" + Ports.HOST + ":" + port(part);
  }
}
