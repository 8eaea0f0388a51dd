package io.rebate.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One process on loopback, which can be stopped, killed, frozen and started again on the same ports
 * and data, and which never outlives this JVM.
 *
 * <p>Under its root folder it keeps {@code NAME/}, {@code logs/NAME.log} and {@code pids/NAME}.
 */
public abstract class Server implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(3);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
  private static final int LOG_TAIL_BYTES = 3000;

  private final String name;
  private final Path root;
  private final List<Integer> ports;
  private volatile @Nullable Process process;
  private volatile long logStart;
  private boolean closed;

  protected Server(String name, Path root, List<Integer> ports) {
    this.name = name;
    this.root = root.toAbsolutePath();
    this.ports = List.copyOf(ports);
  }

  /** Writes what the process needs into {@link #folder}, and returns its command line. */
  protected abstract List<String> prepare() throws IOException;

  /** Whether it serves requests. An exception counts as no. */
  protected abstract boolean answers() throws Exception;

  /** Edits the environment of the process. Secrets go here or in a file, never in the command. */
  protected void environment(Map<String, String> environment) throws IOException {}

  public final String name() {
    return name;
  }

  public final int port() {
    return ports.getFirst();
  }

  /** As {@code 127.0.0.1:PORT}. */
  public final String address() {
    return Ports.HOST + ":" + port();
  }

  public final Path folder() {
    return root.resolve(name);
  }

  public final Path log() {
    return root.resolve("logs").resolve(name + ".log");
  }

  public final long pid() {
    return launched().pid();
  }

  public final boolean isRunning() {
    Process current = process;
    return current != null && current.isAlive();
  }

  /** Whether it ended without a call to {@link #stop} or {@link #kill}. */
  public final boolean hasDied() {
    Process current = process;
    return current != null && !current.isAlive();
  }

  /** Starts it unless it runs, and returns when it answers. */
  public final void start() {
    launch();
    awaitReady();
  }

  /** Starts it without waiting, so that several servers can start at once. */
  public final synchronized void launch() {
    if (closed) {
      throw new ServerException(name + " is closed");
    }
    if (isRunning()) {
      return;
    }
    requireFreePorts();
    try {
      Folders.remove(temporary());
      for (Path folder : List.of(temporary(), root.resolve("logs"), root.resolve("pids"))) {
        Files.createDirectories(folder);
      }
      ProcessBuilder builder = Processes.tethered(prepare()).directory(folder().toFile());
      // Each process gets only the secrets that it needs.
      builder.environment().keySet().removeIf(variable -> variable.startsWith("REBATE_"));
      environment(builder.environment());
      logStart = log().toFile().length();
      process = builder.redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile())).start();
      Secrets.write(pidFile(), pid() + "\n");
    } catch (IOException e) {
      throw new ServerException(name + " did not start: " + e, e);
    }
  }

  public final void awaitReady() {
    Process current = launched();
    Wait.until(
        name + " answers; its log is " + log(),
        START_LIMIT,
        () -> {
          if (!current.isAlive()) {
            throw new ServerException(
                "%s did not start (exit code %d). The end of %s:\n%s"
                    .formatted(name, current.exitValue(), log(), logTail()));
          }
          return answers();
        });
  }

  public final void requireFreePorts() {
    for (int port : ports) {
      if (!Ports.isFree(port)) {
        throw new ServerException("port " + port + ", which " + name + " needs, is in use");
      }
    }
  }

  /** Asks it to end (SIGTERM) and waits. It is killed if it takes over 30 s. */
  public final synchronized void stop() {
    Process current = process;
    if (current != null && current.isAlive()) {
      // Through the handle, since Process.destroy also closes the tether, which kills at once.
      resume();
      current.toHandle().destroy();
      current.onExit().completeOnTimeout(current, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS).join();
    }
    kill();
  }

  /** Ends it as a crash would (SIGKILL) and waits. */
  public final synchronized void kill() {
    Process current = process;
    process = null;
    if (current != null) {
      current.destroyForcibly().onExit().join();
      try {
        Files.deleteIfExists(pidFile());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public final void restart() {
    stop();
    start();
  }

  /** Suspends it (SIGSTOP): its connections stay open and nothing answers. */
  public final void freeze() {
    signal("STOP");
  }

  public final void resume() {
    signal("CONT");
  }

  /** Stops it for good, so that a start on another thread can't come after. */
  @Override
  public final synchronized void close() {
    closed = true;
    stop();
  }

  /** The start of a command line for the Java that runs this code. */
  protected final List<String> java(String... options) {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.add("-XX:-UsePerfData");
    command.add("@" + Home.conf("java.options"));
    command.add("-Djava.io.tmpdir=" + temporary());
    // Without it, a socket on 127.0.0.1 is listed as an IPv6 one.
    command.add("-Djava.net.preferIPv4Stack=true");
    command.addAll(List.of(options));
    return command;
  }

  private void signal(String signal) {
    try {
      Processes.run("/bin/sh", "-c", "kill -" + signal + " " + pid() + " || true");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Process launched() {
    Process current = process;
    if (current == null) {
      throw new ServerException(name + " is not running");
    }
    return current;
  }

  /** A JVM that is killed leaves behind the native libraries that it unpacked. */
  private Path temporary() {
    return folder().resolve("tmp");
  }

  private Path pidFile() {
    return root.resolve("pids").resolve(name);
  }

  private String logTail() throws IOException {
    long from = Math.max(logStart, Files.size(log()) - LOG_TAIL_BYTES);
    return MoreFiles.asByteSource(log()).slice(from, LOG_TAIL_BYTES).asCharSource(UTF_8).read();
  }
}
