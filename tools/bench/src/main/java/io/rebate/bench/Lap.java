package io.rebate.bench;

import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.rebate.servers.Server;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Times one run, and tells how much CPU each process spent on a unit of its work. */
public final class Lap {
  private final LocalStack stack;
  private final List<Server> others;
  private final Map<String, Duration> cpuAtStart;
  private final long start;

  /** {@code others} are processes to count beside the stack's. */
  public Lap(LocalStack stack, Server... others) {
    this.stack = stack;
    this.others = List.of(others);
    cpuAtStart = cpu();
    start = System.nanoTime();
  }

  /** Prints the run, and returns its units per second. */
  public double finish(String label, long units) {
    double seconds = (System.nanoTime() - start) / 1e9;
    StringJoiner costs = new StringJoiner(", ");
    cpu()
        .forEach((name, total) -> {
          long nanos = total.minus(cpuAtStart.getOrDefault(name, Duration.ZERO)).toNanos();
          costs.add(String.format(Locale.ROOT, "%s %.1f", name, nanos / 1e3 / units));
        });
    System.err.printf(
        Locale.ROOT,
        "%s: %,d in %.1f s, %,.0f/s; CPU microseconds each: %s%n",
        label,
        units,
        seconds,
        units / seconds,
        costs);
    return units / seconds;
  }

  private Map<String, Duration> cpu() {
    Map<String, Duration> cpu = new LinkedHashMap<>();
    for (Part part : Part.values()) {
      stack.servers(part).stream()
          .filter(server -> server.isRunning())
          .flatMap(server -> ProcessHandle.of(server.pid()).stream())
          .forEach(process -> cpu.merge(part.label(), cpu(process), Duration::plus));
    }
    for (Server other : others) {
      ProcessHandle.of(other.pid()).ifPresent(process -> cpu.put(other.name(), cpu(process)));
    }
    cpu.put("bench", cpu(ProcessHandle.current()));
    return cpu;
  }

  private static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
