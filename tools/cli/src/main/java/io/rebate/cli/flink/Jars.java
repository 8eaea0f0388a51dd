package io.rebate.cli.flink;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.rebate.service.flink.FlinkException;
import io.rebate.service.flink.FlinkRest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** The jars on the web UI's Submit page. Each is named by its content, and so is there once. */
record Jars(FlinkRest rest) {
  /** Returns the jar's id. */
  String upload(Path jar) {
    String name = "rebate-jobs-" + checksum(jar) + ".jar";
    return ids()
        .filter(id -> id.endsWith(name))
        .findFirst()
        .orElseGet(() -> {
          String stored = rest.upload("/jars/upload", jar, name).path("filename").asString();
          return stored.substring(stored.lastIndexOf('/') + 1);
        });
  }

  Stream<String> ids() {
    return Streams.stream(rest.get("/jars").path("files")).map(file -> file.path("id").asString());
  }

  private static String checksum(Path jar) {
    try (var opens = new ZipFile(jar.toFile())) {
      return MoreFiles.asByteSource(jar).hash(Hashing.crc32()).toString();
    } catch (IOException e) {
      throw new FlinkException("cannot read %s as a jar: %s".formatted(jar, e));
    }
  }
}
