package io.rebate.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.cli.flink.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointsTest {
  @TempDir Path folder;

  @Test
  void theLatestIsTheJobsOwnAndCompleteWhateverItsNumber() throws IOException {
    checkpoint("a", Job.ORDERS, "chk-90", 1000);
    Path afterAFreshStart = checkpoint("b", Job.ORDERS, "chk-2", 2000);
    checkpoint("c", Job.SETTLEMENT, "chk-99", 3000);
    Files.createDirectory(folder.resolve("b/chk-3"));

    assertThat(new Checkpoints(folder).latest(Job.ORDERS)).contains(afterAFreshStart);
  }

  @Test
  void thereIsNoneBeforeTheFirstStart() {
    assertThat(new Checkpoints(folder.resolve("none")).latest(Job.ORDERS)).isEmpty();
  }

  private Path checkpoint(String run, Job job, String name, long millis) throws IOException {
    Path checkpoint = Files.createDirectories(folder.resolve(run).resolve(name));
    Files.writeString(checkpoint.resolveSibling("job-name"), job.jobName());
    Files.setLastModifiedTime(
        Files.createFile(checkpoint.resolve("_metadata")), FileTime.fromMillis(millis));
    return checkpoint;
  }
}
