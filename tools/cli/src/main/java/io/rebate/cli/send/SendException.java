package io.rebate.cli.send;

/** The gateway did not take a call. */
public final class SendException extends RuntimeException {
  private final boolean passing;

  SendException(String message, boolean passing) {
    super(message);
    this.passing = passing;
  }

  /** Whether the same call may work a little later. */
  boolean isPassing() {
    return passing;
  }
}
