package io.rebate.cli.stack;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.rebate.servers.Folders;
import io.rebate.servers.Home;
import io.rebate.servers.KafkaServer;
import io.rebate.servers.MySqlServer;
import io.rebate.servers.Ports;
import io.rebate.servers.RedisCluster;
import io.rebate.servers.RedisServer;
import io.rebate.servers.Server;
import io.rebate.service.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stack's processes, not yet started, and the addresses and secrets that join them. */
final class Wiring {
  private static final String SCHEMA = "rebate";
  private static final String WRITER = "rebate";
  private static final String READER = "rebate_query";

  final FlinkServer flink;
  final Settings settings;

  /** The same, but for the way to MySQL. */
  final Settings jobSettings;

  /** What a user or a command needs in order to reach the stack. */
  final Map<String, String> env = new LinkedHashMap<>();

  private final DataFolder folder;
  private final MySqlServer mysql;
  private final List<RedisServer> redisNodes;
  private final @Nullable RedisCluster redisCluster;
  private final Map<Part, List<? extends Server>> servers = new EnumMap<>(Part.class);

  Wiring(Plan plan, DataFolder folder) {
    this.folder = folder;
    mysql =
        new MySqlServer(plan.folder(), plan.port(Part.MYSQL), folder.secret("mysql"), plan.size());
    var kafka = new KafkaServer(plan.folder(), plan.port(Part.KAFKA), plan.size());
    int redisPort = plan.port(Part.REDIS);
    String redisPassword = folder.secret("redis");
    redisCluster =
        plan.redisCluster() ? new RedisCluster(plan.folder(), redisPort, redisPassword) : null;
    redisNodes =
        redisCluster != null
            ? redisCluster.nodes()
            : List.of(new RedisServer(plan.folder(), redisPort, redisPassword));

    env.put("REBATE_GATEWAY_URL", plan.url(Part.GATEWAY));
    env.put("REBATE_QUERY_URL", plan.url(Part.QUERY_API));
    env.put("REBATE_FLINK_URL", plan.url(Part.FLINK));
    env.put("REBATE_KAFKA", kafka.address());
    env.put("REBATE_MYSQL_URL", mysql.url(SCHEMA, WRITER, password(WRITER)));
    env.put("REBATE_REDIS_URL", redisNodes.stream().map(RedisServer::url).collect(joining(",")));
    addChosen(load(plan.variables()), plan.variables());
    Map<String, String> variables = variables(plan);
    settings = load(variables);
    jobSettings = load(variablesOf(Part.FLINK, plan, variables));
    flink = new FlinkServer(plan, variablesOf(Part.FLINK, plan, variables));

    servers.put(Part.MYSQL, List.of(mysql));
    servers.put(Part.REDIS, redisNodes);
    servers.put(Part.KAFKA, List.of(kafka));
    servers.put(Part.FLINK, List.of(flink));
    variables.put("CLASSPATH", servicesClasspath());
    for (Part part : ImmutableList.of(Part.CACHE_WRITER, Part.QUERY_API, Part.GATEWAY)) {
      servers.put(part, services(part, plan, variablesOf(part, plan, variables)));
    }
  }

  List<? extends Server> servers(Part part) {
    return Objects.requireNonNull(servers.get(part));
  }

  /** Starts a part's processes, and returns when they answer. */
  void start(Part part) {
    if (part == Part.REDIS && redisCluster != null) {
      redisCluster.start();
    } else {
      servers(part).forEach(Server::launch);
      servers(part).forEach(Server::awaitReady);
    }
  }

  void createAccounts() {
    mysql.schema(SCHEMA);
    mysql.grant(SCHEMA, WRITER, password(WRITER), "ALL");
    mysql.grant(SCHEMA, READER, password(READER), "SELECT");
  }

  /** Redis holds only copies, and a cluster's files name the ports of an earlier start. */
  void emptyRedis() {
    try {
      for (RedisServer node : redisNodes) {
        Folders.remove(node.folder());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What the user chose stands; a key that was not chosen is made. */
  private void addChosen(Settings chosen, Map<String, String> variables) {
    addKey("REBATE_ADMIN_KEY", chosen.secrets().adminKey());
    addKey("REBATE_APP_KEY", chosen.secrets().appKey());
    addKey("REBATE_INGEST_KEY", chosen.secrets().ingestKey());
    addKey("REBATE_JWT_SECRET", chosen.secrets().jwtSecret());
    for (String name : List.of("REBATE_NETWORKS", "REBATE_KAFKA_TOPIC_PREFIX")) {
      Optional.ofNullable(variables.get(name))
          .ifPresent(value -> env.put(name, value.replace(" ", "")));
    }
    // So that `rebate pull` asks where the gateway does, and as whom.
    env.putAll(Maps.filterKeys(variables, name -> name.startsWith("REBATE_PULL_")));
  }

  private void addKey(String name, Optional<String> chosen) {
    env.put(name, chosen.orElseGet(() -> folder.secret(name)));
  }

  private Map<String, String> variables(Plan plan) {
    var variables = new HashMap<>(plan.variables());
    variables.putAll(env);
    variables.put("REBATE_HTTP_HOST", Ports.HOST);
    variables.put("REBATE_GATEWAY_PORT", String.valueOf(plan.port(Part.GATEWAY)));
    variables.put("REBATE_QUERY_PORT", String.valueOf(plan.port(Part.QUERY_API)));
    variables.put("REBATE_WRITER_PORT", String.valueOf(plan.port(Part.CACHE_WRITER)));
    variables.put("REBATE_QUERY_MYSQL_URL", readerUrl());
    return variables;
  }

  private Map<String, String> variablesOf(Part part, Plan plan, Map<String, String> common) {
    var own = new HashMap<>(common);
    if (part == Part.QUERY_API) {
      own.put("REBATE_MYSQL_URL", readerUrl());
    }
    Integer relay = plan.mysqlRelays().get(part);
    if (relay != null) {
      for (String name : List.of("REBATE_MYSQL_URL", "REBATE_QUERY_MYSQL_URL")) {
        own.computeIfPresent(
            name, (_, url) -> url.replace(mysql.address(), Ports.HOST + ":" + relay));
      }
    }
    return own;
  }

  private static List<Server> services(Part part, Plan plan, Map<String, String> variables) {
    var first = new ServiceProcess(plan, part, part.label(), plan.port(part), variables);
    if (part != Part.QUERY_API || !plan.secondQueryNode()) {
      return List.of(first);
    }
    int port = plan.secondQueryPort();
    var own = new HashMap<>(variables);
    own.put("REBATE_QUERY_PORT", String.valueOf(port));
    return List.of(first, new ServiceProcess(plan, part, part.label() + "-2", port, own));
  }

  private String servicesClasspath() {
    try {
      return folder.pin(Home.classpath("tools/cli"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String readerUrl() {
    return mysql.url(SCHEMA, READER, password(READER));
  }

  private String password(String user) {
    return folder.secret("mysql." + user);
  }

  private static Settings load(Map<String, String> variables) {
    return Settings.load(Home.conf("rebate.properties"), variables);
  }
}
