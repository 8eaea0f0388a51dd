package io.rebate.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An empty data folder. Making one takes seconds, so it is made once per version and copied. */
final class EmptyMySql {
  private EmptyMySql() {}

  static void copyTo(Path data, Path program) throws IOException {
    String version = Processes.run(program.toString(), "--no-defaults", "--version");
    String id = Hashing.sha256().hashString(version, UTF_8).toString().substring(0, 12);
    Path empty = Home.cache().resolve("mysql-empty-" + id);
    Program.withCacheLocked(
        () -> Files.exists(empty) ? empty : initialize(empty, program, version));
    Path draft = draftOf(data);
    Folders.copy(empty, draft);
    Files.move(draft, data);
  }

  private static Path initialize(Path empty, Path program, String version) throws IOException {
    Path draft = draftOf(empty);
    Path base = program.toRealPath().resolveSibling("..").normalize();
    List<String> command =
        version.contains("MariaDB")
            ? List.of(
                base.resolve("bin/mariadb-install-db").toString(),
                "--no-defaults",
                "--basedir=" + base,
                "--auth-root-authentication-method=normal",
                "--skip-name-resolve",
                "--skip-test-db",
                "--innodb-log-file-size=8M")
            : List.of(
                program.toString(),
                "--no-defaults",
                "--initialize-insecure",
                "--innodb-redo-log-capacity=8M");
    Processes.run(
        Stream.concat(command.stream(), Stream.of("--datadir=" + draft)).toArray(String[]::new));
    // Each copy makes an identity and keys of its own.
    try (var identity = Files.newDirectoryStream(draft, "{auto.cnf,*.pem}")) {
      for (Path file : identity) {
        Files.delete(file);
      }
    }
    return Files.move(draft, empty);
  }

  /** A folder gets its real name only when it is complete. */
  private static Path draftOf(Path folder) throws IOException {
    Path draft = folder.resolveSibling(folder.getFileName() + ".draft");
    Folders.remove(draft);
    return draft;
  }
}
