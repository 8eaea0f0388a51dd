package io.rebate.servers;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;

/** A server's executable: from PATH, else from conda-forge into the cache, else from apt-get. */
record Program(ImmutableList<String> names, String condaPackage, String debianPackage) {
  static final Program MYSQL =
      new Program(ImmutableList.of("mariadbd", "mysqld"), "mysql-server=8.4", "mariadb-server");
  static final Program REDIS =
      new Program(ImmutableList.of("redis-server"), "redis-server", "redis-server");

  Path locate() throws IOException {
    Optional<Path> found = find();
    return found.isPresent() ? found.get() : withCacheLocked(this::install);
  }

  /** Keeps out other threads and other processes while something is added to the cache. */
  static synchronized Path withCacheLocked(Callable<Path> work) throws IOException {
    Path lock = Files.createDirectories(Home.cache()).resolve("lock");
    try (var channel = FileChannel.open(lock, CREATE, WRITE);
        var held = channel.lock()) {
      return work.call();
    } catch (IOException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private Optional<Path> find() {
    return Processes.find(names.toArray(String[]::new))
        .or(() -> Optional.of(prefix().resolve("bin").resolve(name())).filter(bin -> isCached()));
  }

  private Path install() throws IOException {
    if (find().isEmpty()) {
      Optional<Path> conda = Processes.find("micromamba", "mamba", "conda");
      if (conda.isPresent()) {
        installWithConda(conda.get());
      } else if (Processes.isRoot() && Processes.find("apt-get").isPresent()) {
        installWithApt();
      }
    }
    return find()
        .orElseThrow(() -> new ServerException(name() + " is not installed; run: " + advice()));
  }

  private void installWithConda(Path conda) throws IOException {
    System.err.println("installing " + condaPackage + " from conda-forge into " + prefix());
    Folders.remove(prefix());
    Processes.run(
        conda.toString(),
        "create",
        "--yes",
        "--quiet",
        "--prefix=" + prefix(),
        "--override-channels",
        "--channel=conda-forge",
        condaPackage);
    Files.createFile(prefix().resolve("complete"));
  }

  private void installWithApt() throws IOException {
    System.err.println("installing " + debianPackage + " with apt-get");
    Processes.run("apt-get", "update");
    Processes.run(
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "install",
        "--yes",
        "--no-install-recommends",
        debianPackage);
  }

  private String advice() {
    if (Processes.find("apt-get").isPresent()) {
      return "sudo apt-get install mariadb-server redis-server";
    }
    return Processes.find("dnf").isPresent()
        ? "sudo dnf install mariadb-server redis"
        : "brew install micromamba";
  }

  /** An install that was cut short has no such file, and is done again. */
  private boolean isCached() {
    return Files.exists(prefix().resolve("complete"));
  }

  private Path prefix() {
    return Home.cache().resolve(condaPackage.replace('=', '-'));
  }

  private String name() {
    return names.getLast();
  }
}
