package io.rebate.cli.stack;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.rebate.servers.Folders;
import io.rebate.servers.Home;
import io.rebate.servers.Secrets;
import io.rebate.servers.ServerException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A stack's folder, held by one process at a time: its secrets, and its {@code env} file. */
public final class DataFolder implements AutoCloseable {
  /** Closing any channel to a file drops this process's lock on it, so a second is never opened. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel lock;

  private DataFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** The variables that lead to the stack in a folder; none if no stack has run there. */
  public static Map<String, String> env(Path folder) {
    return read(folder.resolve("env"));
  }

  public static boolean hasStack(Path folder) {
    return Files.exists(folder.resolve("secrets"));
  }

  static DataFolder hold(Path path) {
    try {
      Path folder = adopt(path);
      if (HELD.add(folder)) {
        FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
        if (lock.tryLock() != null) {
          Folders.remove(folder.resolve("pids"));
          return new DataFolder(folder, lock);
        }
        lock.close();
        HELD.remove(folder);
      }
    } catch (IOException e) {
      throw new ServerException("cannot keep data in " + path + ": " + e, e);
    }
    throw new ServerException("another `rebate up` is running in " + path);
  }

  /** Made at random the first time it is asked for, and the same ever after. */
  String secret(String name) {
    Path file = folder.resolve("secrets");
    Map<String, String> secrets = read(file);
    if (!secrets.containsKey(name)) {
      secrets.put(name, Secrets.random());
      write(file, secrets);
    }
    return secrets.getOrDefault(name, "");
  }

  /**
   * Copies the classpath's entries that this checkout builds, and returns it with the copies. A
   * build would otherwise rewrite jars under a running service, or upgrade one that restarts.
   */
  String pin(String classpath) throws IOException {
    Path code = folder.resolve("code");
    Folders.remove(code);
    Files.createDirectory(code);
    Path home = Home.folder();
    var entries = new ArrayList<String>();
    for (String entry : Splitter.on(File.pathSeparator).split(classpath)) {
      Path path = Path.of(entry);
      if (path.toRealPath().startsWith(home.toRealPath())) {
        Path copy = code.resolve(entries.size() + "-" + path.getFileName());
        Folders.copy(path, copy);
        path = copy;
      }
      entries.add(path.toString());
    }
    return String.join(File.pathSeparator, entries);
  }

  void writeEnv(Map<String, String> variables) {
    write(folder.resolve("env"), variables);
  }

  @Override
  public void close() {
    try {
      lock.close();
      HELD.remove(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The stack replaces and removes files, so it does not move in among somebody else's. */
  private static Path adopt(Path path) throws IOException {
    Path folder = Files.createDirectories(path).toRealPath();
    if (!Files.exists(folder.resolve("lock"))) {
      if (Stream.of("env", "secrets", "pids", "code", "demo", "mysql", "redis", "kafka", "flink")
          .anyMatch(name -> Files.exists(folder.resolve(name)))) {
        throw new ServerException(path + " holds files that are not Rebate's; choose another");
      }
      try (Stream<Path> files = Files.list(folder)) {
        if (files.findAny().isEmpty()) {
          Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
      }
    }
    return folder;
  }

  private static Map<String, String> read(Path file) {
    var values = new LinkedHashMap<String, String>();
    try {
      if (Files.exists(file)) {
        Files.readAllLines(file).stream()
            .map(line -> line.split("=", 2))
            .filter(pair -> pair.length == 2)
            .forEach(pair -> values.put(pair[0], unquoted(pair[1])));
      }
    } catch (IOException e) {
      throw new ServerException("cannot read " + file + ": " + e, e);
    }
    return values;
  }

  private static void write(Path file, Map<String, String> values) {
    try {
      Secrets.write(
          file,
          values.entrySet().stream()
              .map(value -> value.getKey() + "=" + quoted(value.getValue()) + "\n")
              .collect(joining()));
    } catch (IOException e) {
      throw new ServerException("cannot write " + file + ": " + e, e);
    }
  }

  /** The file is sourced by shells, and a value that the user chose may hold anything. */
  private static String quoted(String value) {
    return value.matches("[\\w.,:/@%+=?-]*") ? value : "'" + value.replace("'", "'\\''") + "'";
  }

  private static String unquoted(String text) {
    return text.matches("'.*'") ? text.substring(1, text.length() - 1).replace("'\\''", "'") : text;
  }
}
