package io.rebate.cli.stack;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.google.common.collect.Maps;
import io.rebate.cli.flink.FlinkCluster;
import io.rebate.servers.Folders;
import io.rebate.servers.Home;
import io.rebate.servers.Server;
import io.rebate.servers.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Flink in one process, with the settings of {@code conf/flink.yaml}. */
final class FlinkServer extends Server {
  private final Plan plan;
  private final Map<String, String> variables;
  private final FlinkCluster cluster;

  /** The variables are for a job that is started on the Submit page. */
  FlinkServer(Plan plan, Map<String, String> variables) {
    super(
        Part.FLINK.label(),
        plan.folder(),
        IntStream.range(0, 3).mapToObj(i -> plan.port(Part.FLINK) + i).toList());
    this.plan = plan;
    this.variables = variables;
    cluster = new FlinkCluster(plan.url(Part.FLINK));
  }

  FlinkCluster cluster() {
    return cluster;
  }

  Checkpoints checkpoints() {
    return new Checkpoints(folder().resolve("checkpoints"));
  }

  /** Flink escapes the path itself, so a URI's escapes would be taken as part of the name. */
  static String location(Path path) {
    return "file://" + path;
  }

  @Override
  protected List<String> prepare() throws IOException {
    Files.copy(Home.conf("flink.yaml"), folder().resolve("config.yaml"), REPLACE_EXISTING);
    Path work = folder().resolve("work");
    Folders.remove(work);
    Files.createDirectories(work);
    boolean small = plan.size() == Size.SMALL;
    return java(
        small ? "-Xmx768m" : "-Xmx1536m",
        small ? "-Xms256m" : "-Xms1536m",
        small ? "-Xmn96m" : "-Xmn1024m",
        // Only Linux knows the option.
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:+UseTransparentHugePages",
        small ? "-XX:+UseSerialGC" : "-XX:+UseParallelGC",
        "-XX:TieredStopAtLevel=" + (small ? 1 : 4),
        // A lone compiler thread falls minutes behind busy tasks, which run slowly meanwhile.
        "-XX:CICompilerCount=" + (small ? 2 : 6),
        "-XX:MetaspaceSize=256m",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "--add-opens=java.base/java.nio=ALL-UNNAMED",
        "--add-opens=java.base/java.time=ALL-UNNAMED",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "-Djava.io.tmpdir=" + work,
        "-Dlogback.configurationFile=" + Home.conf("logback-servers.xml"),
        "io.rebate.flink.LocalFlink",
        "web.log.path=" + log(),
        "taskmanager.log.path=" + log(),
        "rest.port=" + port(),
        "rest.bind-port=" + port(),
        "metrics.reporter.prometheus.port=" + (port() + 1),
        "blob.server.port=" + (port() + 2),
        // By default, any page open in a browser on this machine could use the API.
        "web.access-control-allow-origin=" + plan.url(Part.FLINK),
        "execution.checkpointing.dir=" + location(checkpoints().folder()),
        "execution.checkpointing.savepoint-dir=" + location(folder().resolve("savepoints")));
  }

  @Override
  protected void environment(Map<String, String> environment) throws IOException {
    environment.putAll(
        Maps.filterKeys(variables, name -> name.matches("REBATE_(KAFKA.*|MYSQL_URL|NETWORKS)")));
    // Huge pages for RocksDB too: its look-ups jump about in memory.
    environment.put("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
    environment.put("CLASSPATH", Home.classpath("tools/flink"));
  }

  @Override
  protected boolean answers() {
    return cluster.slots() > 0;
  }
}
