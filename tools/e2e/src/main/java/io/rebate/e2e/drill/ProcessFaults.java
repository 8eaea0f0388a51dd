package io.rebate.e2e.drill;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import com.google.common.base.Stopwatch;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.e2e.drill.Fault.Outcome;
import io.rebate.servers.RedisServer;
import io.rebate.servers.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** SIGKILL and SIGSTOP, for each part. */
final class ProcessFaults {
  private ProcessFaults() {}

  static List<Fault> all() {
    List<Fault> faults = new ArrayList<>();
    for (Part part : Part.values()) {
      faults.add(
          new Fault(
              "kill-" + part.label(),
              Set.of(part),
              Set.of(),
              (scene, random) -> kill(scene.rig().stack, part, random)));
      faults.add(
          new Fault(
              "freeze-" + part.label(),
              Set.of(part),
              Set.of(),
              (scene, random) -> freeze(scene.rig().stack, part, random)));
    }
    return faults;
  }

  private static Outcome kill(LocalStack stack, Part part, Random random) {
    List<Server> victims = victims(stack, part, random);
    List<ProcessHandle> processes =
        victims.stream().flatMap(server -> ProcessHandle.of(server.pid()).stream()).toList();
    victims.forEach(Server::kill);
    boolean died = !processes.isEmpty() && processes.stream().noneMatch(ProcessHandle::isAlive);
    sleepUninterruptibly(Duration.ofMillis(random.nextInt(2_000)));
    var restart = Stopwatch.createStarted();
    stack.start(part);
    return Outcome.backNow(
        died,
        "%s died, and took %.1f s to start",
        names(victims),
        Timeline.seconds(restart.elapsed().toNanos()));
  }

  private static Outcome freeze(LocalStack stack, Part part, Random random) throws IOException {
    List<Server> victims = victims(stack, part, random);
    Duration outage = Fault.outage(random);
    boolean stopped = true;
    victims.forEach(Server::freeze);
    try {
      sleepUninterruptibly(outage);
      for (Server victim : victims) {
        stopped &=
            Files.readString(Path.of("/proc/" + victim.pid() + "/status")).contains("T (stopped)");
      }
    } finally {
      victims.forEach(Server::resume);
    }
    Outcome outcome =
        Outcome.backNow(
            stopped,
            "%s stood still for %.1f s",
            names(victims),
            Timeline.seconds(outage.toNanos()));
    List<Server> hung = part == Part.REDIS ? RedisFaults.restartHung(stack) : List.of();
    return hung.isEmpty()
        ? outcome
        : Outcome.backNow(stopped, "%s hung as it thawed, and was restarted", names(hung));
  }

  /** One of the query nodes; all of Redis, or one of its primaries. */
  private static List<Server> victims(LocalStack stack, Part part, Random random) {
    if (part == Part.REDIS) {
      List<RedisServer> primaries = RedisFaults.primaries(stack);
      return random.nextBoolean()
          ? stack.servers(part)
          : List.of(primaries.get(random.nextInt(primaries.size())));
    }
    return List.of(stack.servers(part).get(random.nextInt(stack.servers(part).size())));
  }

  private static String names(List<Server> servers) {
    return servers.size() == 1 ? servers.getFirst().name() : "all " + servers.size() + " nodes";
  }
}
