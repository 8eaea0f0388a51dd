package io.rebate.bench.overload;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.bench.Result;
import io.rebate.cli.stack.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A service's live heap: at rest after a first overload, during a longer one, and after that. */
final class Heap {
  private static final Pattern TOTAL = Pattern.compile("Total +\\d+ +(\\d+)");

  /** Pools of buffers keep the size of their busiest moment. */
  private static final double SLACK_MEGABYTES = 16;

  private final long pid;
  private final double before;
  private volatile double during;

  Heap(long pid) {
    this.pid = pid;
    this.before = megabytes(pid);
  }

  void underLoad() {
    during = megabytes(pid);
  }

  List<Result> checkFlat(Part part) {
    double after = megabytes(pid);
    checkState(
        after < before + SLACK_MEGABYTES, "%s grew from %s to %s MB", part.label(), before, after);
    return List.of(
        OverloadBench.result(part, "heap-before", "MB", before),
        OverloadBench.result(part, "heap-during", "MB", during),
        OverloadBench.result(part, "heap-after", "MB", after));
  }

  /** A histogram begins with a full collection. */
  private static double megabytes(long pid) {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    var command = new ProcessBuilder(jcmd.toString(), Long.toString(pid), "GC.class_histogram");
    String histogram;
    try {
      histogram =
          new String(
              command.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Matcher total = TOTAL.matcher(histogram);
    checkState(total.find(), "jcmd said: %s", histogram);
    return Long.parseLong(total.group(1)) / 1e6;
  }
}
