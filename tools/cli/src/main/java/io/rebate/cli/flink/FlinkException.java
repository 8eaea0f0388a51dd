package io.rebate.cli.flink;

/** Flink could not be reached, refused a request, or could not run a job. */
public final class FlinkException extends RuntimeException {
  FlinkException(String message) {
    super(message);
  }

  /** The first line of a stack trace and its root cause, which is what a person needs of it. */
  static String gist(String trace) {
    String first = trace.lines().findFirst().orElse("no cause is given");
    return trace
        .lines()
        .filter(line -> line.startsWith("Caused by"))
        .reduce((earlier, later) -> later)
        .map(root -> first + " " + root)
        .orElse(first);
  }
}
