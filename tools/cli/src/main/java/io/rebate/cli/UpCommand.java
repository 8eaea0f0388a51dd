package io.rebate.cli;

import com.google.common.collect.Maps;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.cli.stack.Plan;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
    name = "up",
    description = "Run the whole system on this machine, until Ctrl-C. The data outlives it.")
final class UpCommand extends Subcommand implements Callable<Integer> {
  private static final int LOWEST_BASE = 1024;
  private static final int HIGHEST_BASE = 65_536 - Plan.PORTS;

  @Option(names = "--demo", description = "Play a small simulated sale, in a folder of its own.")
  boolean demo;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the data is kept. Default: .rebate, or .rebate-demo with --demo.")
  @Nullable Path data;

  @Option(
      names = "--port-base",
      paramLabel = "N",
      description = "Listen on ports N to N+49, on loopback. Default: ${DEFAULT-VALUE}.")
  int portBase = 18_080;

  @Option(names = "--redis-cluster", description = "Run Redis as 3 primaries and 3 replicas.")
  boolean redisCluster;

  @Override
  public Integer call() throws IOException {
    if (portBase < LOWEST_BASE || portBase > HIGHEST_BASE) {
      throw new ParameterException(
          commandLine(), "--port-base must be from %d to %d".formatted(LOWEST_BASE, HIGHEST_BASE));
    }
    Path folder = data != null ? data : demo ? Target.DEMO : Target.DEFAULT;
    if (demo) {
      new DemoFolder(folder).requireNoRealBooks();
    }
    var stack =
        new LocalStack(
            Plan.of(folder, portBase)
                .withRedisCluster(redisCluster)
                .withVariables(Maps.filterKeys(System.getenv(), key -> key.startsWith("REBATE_"))),
            this::progress);
    new DemoFolder(folder).setDemo(demo);
    Foreground.run(
        () -> start(stack, folder),
        () -> {
          progress("stopping");
          stack.close();
          progress("stopped");
        });
    return 0;
  }

  private void start(LocalStack stack, Path folder) {
    progress("starting in " + folder);
    stack.startAll();
    String curl = demo ? new DemoFolder(folder).play(stack, this::progress) : "";
    out()
        .printf(
            Locale.ROOT,
            """
            ready in %.0f s
              console    %s/console/
              sign in    with REBATE_ADMIN_KEY, from the keys below
              gateway    %s
              query-api  %s
              Flink      %s
              keys       %s
              logs       %s
            """,
            seconds(),
            stack.url(Part.GATEWAY),
            stack.url(Part.GATEWAY),
            stack.url(Part.QUERY_API),
            stack.url(Part.FLINK),
            folder.resolve("env"),
            folder.resolve("logs"));
    if (demo) {
      out().println("Try:\n  " + curl);
    }
  }

  private void progress(String step) {
    out().println(String.format(Locale.ROOT, "%6.1f s  %s", seconds(), step));
  }

  private static double seconds() {
    return ManagementFactory.getRuntimeMXBean().getUptime() / 1000.0;
  }
}
