package io.rebate.servers;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Where Rebate's own files are, in a checkout or in the package, whatever the working directory.
 */
public final class Home {
  private Home() {}

  /** The property {@code rebate.home}, else the nearest folder above this code that has conf/. */
  public static Path folder() {
    String given = System.getProperty("rebate.home");
    if (given != null) {
      return Path.of(given);
    }
    Path code = code();
    for (Path folder = code; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve("conf/mysql.cnf"))) {
        return folder;
      }
    }
    throw new ServerException("found no conf/mysql.cnf in any folder above " + code);
  }

  public static Path conf(String file) {
    return folder().resolve("conf").resolve(file);
  }

  public static Path jobsJar() {
    return isPackage()
        ? folder().resolve("jobs/rebate-jobs.jar")
        : built("jobs/target/rebate-jobs.jar");
  }

  /** The classpath of a module that runs as a process of its own, such as {@code tools/flink}. */
  public static String classpath(String module) throws IOException {
    if (isPackage()) {
      try (Stream<Path> jars = Files.list(folder().resolve(module.replace("tools/", "lib/")))) {
        return jars.map(Path::toString).sorted().collect(joining(File.pathSeparator));
      }
    }
    return built(module + "/target/classes")
        + File.pathSeparator
        + Files.readString(built(module + "/target/classpath")).strip();
  }

  /** Where downloaded servers are kept, for all checkouts of this user. */
  static Path cache() {
    String base = System.getenv("XDG_CACHE_HOME");
    // In a container the user may have no account, and then only HOME names a folder.
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return base == null || base.isEmpty()
        ? Path.of(home, ".cache", "rebate")
        : Path.of(base, "rebate");
  }

  private static boolean isPackage() {
    return Files.isDirectory(folder().resolve("lib/cli"));
  }

  private static Path built(String file) {
    Path path = folder().resolve(file);
    if (!Files.exists(path)) {
      throw new ServerException(path + " is not built; run: mvn package -DskipTests");
    }
    return path;
  }

  private static Path code() {
    try {
      return Path.of(Home.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
