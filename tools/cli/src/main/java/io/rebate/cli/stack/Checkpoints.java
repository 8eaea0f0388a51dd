package io.rebate.cli.stack;

import io.rebate.cli.flink.Job;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the local Flink retains: {@code JOB-ID/job-name} and {@code JOB-ID/chk-N/_metadata}. */
record Checkpoints(Path folder) {
  /** The newest complete checkpoint of any run of the job. Flink writes the metadata last. */
  Optional<Path> latest(Job job) {
    return runs(job).stream()
        .flatMap(Checkpoints::children)
        .map(checkpoint -> checkpoint.resolve("_metadata"))
        .filter(Files::exists)
        .max(Comparator.comparingLong(metadata -> metadata.toFile().lastModified()))
        .map(Path::getParent);
  }

  /** A run that resumed from another still uses files in the other's folder. */
  List<Path> runs(Job job) {
    return children(folder).filter(run -> jobName(run).equals(job.jobName())).toList();
  }

  private static String jobName(Path run) {
    Path label = run.resolve("job-name");
    try {
      return Files.exists(label) ? Files.readString(label) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Path> children(Path parent) {
    return Stream.ofNullable(parent.toFile().listFiles()).flatMap(Stream::of).map(File::toPath);
  }
}
