package io.rebate.e2e.drill;

import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.rebate.cli.Main;
import io.rebate.cli.stack.Plan;
import io.rebate.servers.Home;
import io.rebate.servers.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code rebate drill}. */
@Command(
    name = "rebate drill",
    sortOptions = false,
    description =
        "Play a seeded sale on a scratch stack, inject faults, and judge the promises. Exit 1 on any breach.")
public final class DrillCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Decides the sale and the faults. Default: at random.")
  private int seed = new Random().nextInt(1_000_000);

  @Option(
      names = "--minutes",
      paramLabel = "M",
      description = "How long the sale lasts. Default: ${DEFAULT-VALUE}.")
  private double minutes = 3;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Events a second. Default: ${DEFAULT-VALUE}.")
  private int rate = 500;

  @Option(
      names = "--faults",
      paramLabel = "NAME",
      split = ",",
      completionCandidates = Names.class,
      description = "Only these, of: ${COMPLETION-CANDIDATES}.")
  private @Nullable List<String> names;

  @Option(
      names = "--at-once",
      paramLabel = "N",
      description = "The most faults that overlap. Default: ${DEFAULT-VALUE}.")
  private int atOnce = 3;

  @Option(
      names = "--port-base",
      paramLabel = "N",
      description = "Listen on ports N to N+49, on loopback. Default: free ones.")
  private @Nullable Integer portBase;

  @Option(
      names = "--logs",
      paramLabel = "DIR",
      description = "Where the parts' logs are left. Default: target/drill in the checkout.")
  private Path logs = Home.folder().resolve("target/drill");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Fault.ALL.stream().map(Fault::name).iterator();
    }
  }

  public static void main(String[] args) {
    // The drill's own clients would warn of every fault.
    ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.OFF);
    System.exit(Main.commandLine(new DrillCommand()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    require(seed >= 0 && seed <= 1_000_000, "--seed must be from 0 to 1000000");
    require(minutes >= 0.25 && minutes <= 60, "--minutes must be from 0.25 to 60");
    require(
        rate >= 100 && rate * minutes * 60 <= 5_000_000,
        "--rate must be at least 100, and give at most 5 million events");
    require(atOnce >= 1, "--at-once must be at least 1");
    require(
        portBase == null || (portBase >= 1024 && portBase <= 65_536 - Plan.PORTS),
        "--port-base must be from 1024 to 65486");
    List<Fault> faults =
        names == null ? Fault.ALL : names.stream().distinct().map(this::named).toList();

    var timeline = new Timeline(System.out);
    timeline.note("seed %d: %,d events a second for %.0f s", seed, rate, minutes * 60);
    List<Check> checks;
    try (var rig = new Rig(portBase == null ? Ports.free(Plan.PORTS) : portBase, timeline)) {
      try {
        checks =
            new Drill(rig, seed, Duration.ofSeconds(Math.round(minutes * 60)), rate)
                .run(new Schedule(seed, faults, atOnce));
      } finally {
        timeline.note("the logs are in %s", rig.saveLogs(logs.resolve("seed-" + seed)));
      }
    }
    return timeline.verdict(seed, checks) ? 0 : 1;
  }

  private Fault named(String name) {
    return Fault.ALL.stream()
        .filter(fault -> fault.name().equals(name))
        .findAny()
        .orElseThrow(() -> wrongUsage("there is no fault " + name));
  }

  private void require(boolean met, String rule) {
    if (!met) {
      throw wrongUsage(rule);
    }
  }

  private ParameterException wrongUsage(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }
}
