package io.rebate.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs other programs so that none outlives this JVM. */
final class Processes {
  /**
   * Only this JVM holds the other end of the shell's input, so the read returns when the JVM ends,
   * even by kill -9. The program takes over the shell's pid, which is what {@code $$} names.
   */
  private static final String TETHER =
      """
      exec 3<&0
      (trap '' INT TERM HUP; read -r _ <&3; kill -KILL $$) >/dev/null 2>&1 &
      trap '' INT
      exec "$@" </dev/null 3<&-
      """;

  private Processes() {}

  static ProcessBuilder tethered(List<String> command) {
    return shell(TETHER, command);
  }

  /** Removes a folder once this JVM has ended, however it ends. Keep hold of the result. */
  static Process removeAtExit(Path folder) throws IOException {
    return shell("read -r _; sleep 1; rm -rf \"$1\"", List.of(folder.toString())).start();
  }

  /** Runs a program to its end, and returns what it printed. */
  static String run(String... command) throws IOException {
    Process process = tethered(List.of(command)).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new ServerException(String.join(" ", command) + " failed:\n" + output.strip());
    }
    return output;
  }

  /** Looks on PATH, then where Debian puts servers, which an ordinary user's PATH leaves out. */
  static Optional<Path> find(String... names) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "") + ":/usr/sbin";
    return Splitter.on(File.pathSeparator)
        .omitEmptyStrings()
        .splitToStream(path)
        .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name).toAbsolutePath()))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  static boolean isRoot() {
    return "root".equals(System.getProperty("user.name"));
  }

  private static ProcessBuilder shell(String script, List<String> arguments) {
    var command = new ArrayList<String>();
    // In a session of its own, Ctrl-C reaches only this JVM, which then stops the parts in order.
    find("setsid").ifPresent(setsid -> command.add(setsid.toString()));
    command.addAll(List.of("/bin/sh", "-c", script, "sh"));
    command.addAll(arguments);
    return new ProcessBuilder(command).redirectErrorStream(true);
  }
}
