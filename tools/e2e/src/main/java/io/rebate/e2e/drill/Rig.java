package io.rebate.e2e.drill;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import io.rebate.servers.Folders;
import io.rebate.servers.MySqlServer;
import io.rebate.servers.Server;
import io.rebate.servers.Size;
import io.rebate.store.Database;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/** The scratch stack: two query nodes, a Redis cluster, and a relay on each part's way to MySQL. */
final class Rig implements AutoCloseable {
  private static final int FIRST_RELAY_PORT = 30;
  private static final ImmutableList<Part> RELAYED =
      ImmutableList.of(Part.FLINK, Part.GATEWAY, Part.QUERY_API, Part.CACHE_WRITER);

  final Timeline timeline;
  final LocalStack stack;
  final Service gateway;
  final Service flink;
  final List<Service> queryNodes;

  /** For whatever blocks. A drill has a few dozen such tasks at most. */
  final ExecutorService threads =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());

  private final Map<Part, Relay> relays = new EnumMap<>(Part.class);
  private final Queue<String> surprises = new ConcurrentLinkedQueue<>();
  private final Database books;

  Rig(int portBase, Timeline timeline) {
    this.timeline = timeline;
    Plan plan =
        Plan.of(Folders.scratch(), portBase)
            .withSize(Size.SMALL)
            .withRedisCluster(true)
            .withSecondQueryNode();
    Map<Part, Integer> ports =
        Maps.toMap(RELAYED, part -> portBase + FIRST_RELAY_PORT + RELAYED.indexOf(part));
    stack = new LocalStack(plan.withMySqlRelays(ports), this::hear);

    Vertx wires = eventLoop();
    ports.forEach((part, port) -> relays.put(part, new Relay(wires, port, plan.port(Part.MYSQL))));
    Vertx calls = eventLoop();
    String key = stack.settings().secrets().adminKey().orElseThrow();
    Function<Server, Service> caller = server -> new Service(calls, server, key, surprises::add);
    gateway = caller.apply(stack.servers(Part.GATEWAY).getFirst());
    flink = caller.apply(stack.servers(Part.FLINK).getFirst());
    queryNodes = stack.servers(Part.QUERY_API).stream().map(caller).toList();
    books = new Database(stack.settings().mysql().url(), 1, Duration.ofMinutes(2));
  }

  void start() {
    stack.startAll();
    timeline.note("the stack is ready");
  }

  Relay relay(Part part) {
    return requireNonNull(relays.get(part));
  }

  Collection<Relay> relays() {
    return relays.values();
  }

  /** Straight to MySQL, past the relays. */
  Jdbi books() {
    return books.jdbi();
  }

  /** The same, with every privilege, in a schema of the drill's own beside {@code rebate}. */
  Database ownSchema(Duration timeout) {
    var mysql = (MySqlServer) stack.servers(Part.MYSQL).getFirst();
    return new Database(mysql.schema("drill"), 1, timeout);
  }

  /** Something that a correct system never does. */
  void surprise(String what) {
    surprises.add(what);
  }

  Check conduct() {
    return Check.of(
        "conduct",
        surprises,
        "%d undocumented answers, or parts that died or stalled by themselves",
        surprises.size());
  }

  Path saveLogs(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (Part part : Part.values()) {
      for (Server server : stack.servers(part)) {
        if (Files.exists(server.log())) {
          Files.copy(
              server.log(),
              folder.resolve(server.log().getFileName()),
              StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
    return folder;
  }

  /** Nothing here is worth a clean stop. */
  @Override
  public void close() {
    Stream.of(Part.values()).forEach(stack::kill);
    stack.close();
  }

  private void hear(String progress) {
    if (progress.contains(" died") || progress.contains("without its checkpoint")) {
      surprise(progress);
      timeline.note("%s", progress);
    }
  }

  private static Vertx eventLoop() {
    return Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setUseDaemonThread(true));
  }
}
