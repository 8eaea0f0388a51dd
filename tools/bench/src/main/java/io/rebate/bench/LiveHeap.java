package io.rebate.bench;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What another JVM's heap holds that is not garbage. */
public final class LiveHeap {
  private static final Pattern TOTAL = Pattern.compile("Total +\\d+ +(\\d+)");

  private LiveHeap() {}

  /** A histogram begins with a full collection. */
  public static double megabytes(long pid) {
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
