package io.rebate.service.flink;

/** Flink could not be reached, refused a request, or could not run a job. */
public final class FlinkException extends RuntimeException {
  private final boolean notFound;

  public FlinkException(String message) {
    this(message, false);
  }

  FlinkException(String message, boolean notFound) {
    super(message);
    this.notFound = notFound;
  }

  /** Whether Flink answered that it knows no such thing. */
  public boolean isNotFound() {
    return notFound;
  }

  /** The first line of a stack trace and its root cause, which is what a person needs of it. */
  public static String gist(String trace) {
    String first = trace.lines().findFirst().orElse("no cause is given");
    return trace
        .lines()
        .filter(line -> line.startsWith("Caused by"))
        .reduce((earlier, later) -> later)
        .map(root -> first + " " + root)
        .orElse(first);
  }
}
