package io.rebate.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.servers.Folders;
import io.rebate.servers.Home;
import io.rebate.servers.MySqlServer;
import io.rebate.servers.Ports;
import io.rebate.servers.RedisCluster;
import io.rebate.servers.Secrets;
import io.rebate.servers.Server;
import io.rebate.servers.Size;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An installation as docs/operations.md describes it: the unpacked package, a stock Flink with two
 * TaskManagers, Kafka with SASL over TLS, a Redis cluster, and a MySQL account for each part.
 */
final class Site implements AutoCloseable {
  record Result(int exit, String output) {}

  /** Every password is this one, so one search finds a leak of any. */
  final String password = Secrets.random();

  final String adminKey = Secrets.random();
  final Path root = Folders.scratch();
  final List<Daemon> flink = new ArrayList<>();
  final List<Daemon> services = new ArrayList<>();

  private final int ports = Ports.free(30);
  private final Path home = root.resolve("a path with spaces");
  private final MySqlServer mysql = new MySqlServer(root, ports, password, Size.SMALL);
  private final RedisCluster redis = new RedisCluster(root, ports + 18, password);
  private final Map<String, String> settings = new HashMap<>();
  private final List<Server> servers = new ArrayList<>(List.of(mysql));

  void start(Path flinkHome) throws IOException {
    Files.createDirectories(home);
    shell(
        "tar -xzf \"$1\"/tools/package/target/rebate-*.tar.gz --strip-components=1 -C \"$2\"",
        Home.folder(),
        home);
    servers.add(secureKafka(ports + 1));
    addFlink(flinkHome, ports + 3);
    servers.addAll(flink);
    servers.forEach(Server::launch);
    redis.start();
    servers.forEach(Server::awaitReady);

    settings.put("REBATE_REDIS_URL", redis.url());
    settings.put("REBATE_FLINK_URL", flink.get(0).url());
    settings.put("REBATE_ADMIN_KEY", adminKey);
    settings.put("REBATE_KAFKA_ORDER_PARTITIONS", "3");
    // No wait can be ended by an expiry.
    Stream.of("ACCOUNT_LOCAL", "ACCOUNT_REDIS", "ORDER_LOCAL", "ORDER_REDIS")
        .forEach(name -> settings.put("REBATE_CACHE_" + name, "PT20M"));
    Result migrated = run(Map.of("REBATE_MYSQL_URL", mysql.schema("rebate")), rebate("migrate"));
    assertThat(migrated.exit()).as(migrated.output()).isZero();
    shell("\"$1\"/docker/grant $LOGIN", Home.folder());
    addService("gateway", "gateway", ports + 10);
    addService("query-api", "query", ports + 11);
    addService("cache-writer", "writer", ports + 12);
    services.forEach(Server::launch);
  }

  Path jobsJar() {
    return home.resolve("jobs/rebate-jobs.jar");
  }

  /** Runs {@code bin/rebate} with the jobs' MySQL account, or query-api's for the audit. */
  Result command(String... words) {
    String account = words[0].equals("audit") ? "query" : "jobs";
    return run(Map.of("REBATE_MYSQL_URL", mysqlUrl(account)), rebate(words));
  }

  String succeed(String... words) {
    Result result = command(words);
    assertThat(result.exit()).as(result.output()).isZero();
    return result.output();
  }

  /** In the script, {@code $LOGIN} stands for the MySQL clients' options for the administrator. */
  String shell(String script, Object... arguments) {
    var variables = new HashMap<String, String>();
    variables.put("LOGIN", "--no-defaults --host=127.0.0.1 --user=admin --port=" + mysql.port());
    variables.put("MYSQL_PWD", password);
    Stream.of("GATEWAY", "QUERY", "WRITER", "JOBS")
        .forEach(part -> variables.put("MYSQL_" + part + "_PASSWORD", password));
    Stream<Object> command =
        Stream.concat(Stream.of("bash", "-ec", script, "bash"), Stream.of(arguments));
    Result result = run(variables, command.map(Object::toString).toList());
    assertThat(result.exit()).as(result.output()).isZero();
    return result.output().strip();
  }

  @Override
  public void close() {
    services.forEach(Server::kill);
    servers.forEach(Server::kill);
    redis.nodes().forEach(Server::kill);
  }

  private Daemon secureKafka(int port) throws IOException {
    shell(
        """
        keys="-keystore broker.p12 -storepass $MYSQL_PWD -alias broker"
        keytool -genkeypair $keys -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1
        keytool -exportcert $keys -rfc -file broker.pem
        """);
    String login = "org.apache.kafka.common.security.plain.PlainLoginModule required";
    Path file =
        Files.writeString(
            root.resolve("broker.properties"),
            Files.readString(Home.conf("kafka.properties"))
                + """
                listeners=CLIENTS://127.0.0.1:%d,CONTROLLER://127.0.0.1:%2$d,BROKERS://127.0.0.1:%3$d
                listener.security.protocol.map=CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT,BROKERS:PLAINTEXT
                inter.broker.listener.name=BROKERS
                controller.quorum.voters=1@127.0.0.1:%2$d
                log.dirs=data
                ssl.keystore.location=../broker.p12
                ssl.keystore.password=%4$s
                sasl.enabled.mechanisms=PLAIN
                listener.name.clients.plain.sasl.jaas.config=%5$s user_rebate="%4$s";
                """
                    .formatted(port, port + 1, ports + 13, password, login));
    settings.put("REBATE_KAFKA", "127.0.0.1:" + port);
    Map.of(
            "SECURITY_PROTOCOL", "SASL_SSL",
            "SASL_MECHANISM", "PLAIN",
            "SASL_JAAS_CONFIG", login + " username=\"rebate\" password=\"" + password + "\";",
            "SSL_TRUSTSTORE_TYPE", "PEM",
            "SSL_TRUSTSTORE_LOCATION", root.resolve("broker.pem").toString())
        .forEach((name, value) -> settings.put("REBATE_KAFKA_CLIENT_" + name, value));
    List<String> command =
        List.of(
            "java",
            "@" + Home.conf("java.options"),
            "-Xmx384m",
            "-Dlogback.configurationFile=" + Home.conf("logback-servers.xml"),
            "io.rebate.servers.KafkaMain",
            file.toString());
    return new Daemon(
        "kafka", root, port, "", command, Map.of("CLASSPATH", Home.classpath("tools/servers")));
  }

  /** The image's settings and commands, but for the addresses and folders. */
  private void addFlink(Path flinkHome, int port) throws IOException {
    Path conf = root.resolve("flink-conf");
    Folders.copy(flinkHome.resolve("conf"), conf);
    Files.write(
        conf.resolve("config.yaml"), Files.readAllBytes(home.resolve("conf/flink-cluster.yaml")));
    var local = new HashMap<String, Object>();
    Stream.of(
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "rest.address",
            "rest.bind-address",
            "taskmanager.host",
            "taskmanager.bind-host")
        .forEach(key -> local.put(key, Ports.HOST));
    local.put("rest.port", port);
    local.put("jobmanager.rpc.port", port + 1);
    local.put("execution.checkpointing.dir", "file://" + root.resolve("checkpoints"));
    local.put("execution.checkpointing.savepoint-dir", "file://" + root.resolve("savepoints"));
    local.put("web.upload.dir", root);
    local.put("io.tmp.dirs", root);
    var variables =
        Map.of(
            "FLINK_CONF_DIR",
            "" + conf,
            "FLINK_LOG_DIR",
            "" + root.resolve("logs"),
            "FLINK_PID_DIR",
            "" + root);
    for (int i = 0; i < 3; i++) {
      String role = i == 0 ? "jobmanager" : "taskmanager";
      local.put("metrics.reporter.prometheus.port", metricsPort(i));
      var command =
          new ArrayList<>(List.of(flinkHome + "/bin/" + role + ".sh", "start-foreground"));
      local.forEach((key, value) -> command.addAll(List.of("-D", key + "=" + value)));
      flink.add(
          new Daemon(
              role + "-" + i,
              root,
              i == 0 ? port : metricsPort(i),
              i == 0 ? "/overview" : "/metrics",
              command,
              variables));
    }
  }

  int metricsPort(int flinkProcess) {
    return ports + 5 + flinkProcess;
  }

  private void addService(String name, String part, int port) {
    var variables = new HashMap<>(settings);
    variables.put("REBATE_MYSQL_URL", mysqlUrl(part));
    variables.put("REBATE_" + part.toUpperCase(Locale.ROOT) + "_PORT", "" + port);
    // A puller that gets only 404s, so that its gauges exist.
    variables.put("REBATE_PULL_JD_URL", "http://127.0.0.1:" + (ports + 12) + "/nothing");
    variables.put("REBATE_PULL_JD_KEY", "key");
    variables.put("REBATE_PULL_JD_SECRET", password);
    variables.put("JAVA_OPTS", "-Xmx512m");
    services.add(new Daemon(name, root, port, "/health/ready", rebate(name), variables));
  }

  private String mysqlUrl(String part) {
    return mysql.url("rebate", "rebate_" + part, password);
  }

  private List<String> rebate(String... words) {
    return Stream.concat(Stream.of(home + "/bin/rebate"), Stream.of(words)).toList();
  }

  private Result run(Map<String, String> variables, List<String> command) {
    var builder = new ProcessBuilder(command).directory(root.toFile()).redirectErrorStream(true);
    builder.environment().putAll(settings);
    builder.environment().putAll(variables);
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      System.out.print(Instant.now() + " " + command + "\n" + output);
      assertThat(output).doesNotContain(password);
      return new Result(process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
