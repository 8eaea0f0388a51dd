package io.rebate.cli.stack;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.rebate.cli.flink.FlinkCluster;
import io.rebate.cli.flink.Job;
import io.rebate.cli.flink.Rollout;
import io.rebate.servers.Server;
import io.rebate.servers.ServerException;
import io.rebate.service.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The whole system on this machine, each part a process of its own. A part that dies is restarted;
 * one that is killed through this class stays down until it is started again.
 */
public final class LocalStack implements AutoCloseable {
  private final Plan plan;
  private final Consumer<String> progress;
  private final DataFolder folder;
  private final Wiring wiring;
  private final LocalJobs jobs;
  private final Supervisor supervisor;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Takes hold of the folder, and starts nothing yet. */
  public LocalStack(Plan plan, Consumer<String> progress) {
    this.plan = plan;
    this.progress = progress;
    folder = DataFolder.hold(plan.folder());
    try {
      wiring = new Wiring(plan, folder);
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
    jobs = new LocalJobs(wiring.flink, plan.jobs(), wiring.jobSettings, progress);
    supervisor = new Supervisor(progress);
  }

  /** A stack that is ready, and tells its progress on standard error. */
  public static LocalStack start(Plan plan) {
    var stack = new LocalStack(plan, System.err::println);
    try {
      stack.startAll();
      return stack;
    } catch (RuntimeException e) {
      stack.close();
      throw e;
    }
  }

  /** Returns when an order sent would be booked and readable. */
  public void startAll() {
    parts(plan.parts()::contains).flatMap(this::processes).forEach(Server::requireFreePorts);
    folder.writeEnv(wiring.env);
    wiring.emptyRedis();
    together(
        Stream.of(
            () -> {
              startProcesses(Part.MYSQL);
              wiring.createAccounts();
              Migration.tables(settings());
            },
            () -> {
              startProcesses(Part.KAFKA);
              Migration.topics(settings());
            },
            () -> planned(Part.REDIS).ifPresent(this::startProcesses),
            () -> planned(Part.FLINK).ifPresent(part -> wiring.flink.launch())));
    together(
        parts(part -> !part.isFoundation() && plan.parts().contains(part))
            .map(part -> () -> start(part)));
    for (Part part : Part.values()) {
      for (Server server : servers(part)) {
        supervisor.watch(server, part == Part.FLINK ? () -> start(part) : server::start);
      }
    }
  }

  /** Starts a part unless it runs, and returns when it is ready. Flink gets its jobs back. */
  public void start(Part part) {
    startProcesses(part);
    if (part == Part.FLINK) {
      jobs.deploy();
    }
  }

  /** Ends a part as a crash would. */
  public void kill(Part part) {
    processes(part).forEach(Server::kill);
  }

  /** Kills Flink and deletes its checkpoints. Kafka keeps the committed offsets. */
  public void wipeFlinkState() {
    kill(Part.FLINK);
    jobs.forgetState();
  }

  /** Returns when the job runs. From then on it comes back with Flink. */
  public void deploy(Job job) {
    jobs.add(job);
  }

  public void cancel(Job job) {
    jobs.cancel(job);
  }

  /** A part's processes, such as the six of a Redis cluster, to stop, freeze or resume. */
  public List<Server> servers(Part part) {
    return List.copyOf(wiring.servers(part));
  }

  public FlinkCluster flink() {
    return wiring.flink.cluster();
  }

  /** What {@code rebate jobs} does. */
  public Rollout rollout() {
    return new Rollout(flink(), wiring.jobSettings, progress);
  }

  /** The address of a service, or of Flink's web UI. */
  public String url(Part part) {
    return plan.url(part);
  }

  /** As the services have them, with every address and key. */
  public Settings settings() {
    return wiring.settings;
  }

  /** The variables of the {@code env} file. */
  public ImmutableMap<String, String> env() {
    return ImmutableMap.copyOf(wiring.env);
  }

  public Path folder() {
    return plan.folder();
  }

  /** Lets the services drain, then stops the servers. The data stays. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      supervisor.close();
      stop(parts(part -> !part.isFoundation()));
      stop(parts(Part::isFoundation));
      folder.close();
    }
  }

  private void startProcesses(Part part) {
    if (closed.get()) {
      throw new ServerException("the stack is closed");
    }
    wiring.start(part);
    progress.accept(part.label() + " is up on " + servers(part).getFirst().address());
  }

  private void stop(Stream<Part> parts) {
    together(parts.flatMap(this::processes).map(server -> server::close));
  }

  private Optional<Part> planned(Part part) {
    return Optional.of(part).filter(plan.parts()::contains);
  }

  private Stream<Server> processes(Part part) {
    return servers(part).stream();
  }

  private static Stream<Part> parts(Predicate<Part> chosen) {
    return Stream.of(Part.values()).filter(chosen);
  }

  /** Runs the steps side by side, and fails as soon as one does. */
  private static void together(Stream<Runnable> steps) {
    List<ListenableFuture<Void>> running =
        steps.map(step -> Futures.submit(step, task -> new Thread(task).start())).toList();
    try {
      Futures.getUnchecked(Futures.allAsList(running));
    } catch (UncheckedExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
