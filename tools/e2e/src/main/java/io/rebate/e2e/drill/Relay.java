package io.rebate.e2e.drill;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.rebate.servers.Ports;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One part's way to MySQL, on loopback. It can trap a statement, and spoil that connection. */
final class Relay {
  private static final Duration TRAP_LIMIT = Duration.ofSeconds(5);

  private final Context loop;
  private final NetClient toMySql;
  private final Set<Link> links = new HashSet<>();
  private final List<Trap> traps = new ArrayList<>();
  private final Multiset<Link.Event> events = ConcurrentHashMultiset.create();
  private boolean dark;

  private record Trap(
      Predicate<Link.Request> bait, Consumer<Link> action, CompletableFuture<Boolean> sprung) {}

  /** Needs a Vert.x with one event loop: all state here, and in each link, belongs to it. */
  Relay(Vertx vertx, int port, int mysqlPort) {
    loop = vertx.getOrCreateContext();
    toMySql = vertx.createNetClient();
    vertx
        .createNetServer()
        .connectHandler(client -> accept(client, mysqlPort))
        .listen(port, Ports.HOST)
        .await();
  }

  /** Acts on the first request that matches, before it is passed on. False if none came in time. */
  CompletableFuture<Boolean> trap(Predicate<Link.Request> bait, Consumer<Link> action) {
    return trap(bait, action, TRAP_LIMIT);
  }

  CompletableFuture<Boolean> trap(
      Predicate<Link.Request> bait, Consumer<Link> action, Duration limit) {
    var sprung = new CompletableFuture<Boolean>();
    onLoop(() -> traps.add(new Trap(bait, action, sprung)));
    return sprung.completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  void eachLink(Consumer<Link> action) {
    onLoop(() -> List.copyOf(links).forEach(action));
  }

  /** Every connection that is open, or is opened before {@link #restore}, is silent for good. */
  void blackOut() {
    onLoop(() -> dark = true);
    eachLink(Link::silence);
  }

  void restore() {
    onLoop(() -> dark = false);
  }

  int count(Link.Event event) {
    return events.count(event);
  }

  private void accept(NetSocket client, int mysqlPort) {
    // MySQL speaks first, so the client has nothing to say until this is done.
    toMySql
        .connect(mysqlPort, Ports.HOST)
        .onFailure(down -> client.close())
        .onSuccess(server -> {
          var link = new Link(client, server, this::inspect, events::add);
          links.add(link);
          link.open(() -> links.remove(link));
          if (dark) {
            link.silence();
          }
        });
  }

  private void inspect(Link link, Link.Request request) {
    traps.removeIf(trap -> trap.sprung().isDone());
    for (Trap trap : traps) {
      if (trap.bait().test(request)) {
        trap.action().accept(link);
        trap.sprung().complete(true);
        return;
      }
    }
  }

  private void onLoop(Runnable step) {
    CompletableFuture.runAsync(step, task -> loop.runOnContext(_ -> task.run())).join();
  }
}
