package io.rebate.gateway.pull;

import com.google.common.base.Throwables;
import java.util.Locale;

/** A call or a window that failed. The message is fit to print, and holds no secret. */
final class PullException extends RuntimeException {
  /** What to do about it. */
  enum Kind {
    /** Wait, for as long as it takes. */
    THROTTLED,
    /** The credentials, their permissions or the caller's address: a person has to act. */
    DENIED,
    /** Anything else: try again. */
    FAILED,
    /** Ask for a shorter window. */
    TOO_LONG,
    /** Ask for a window with fewer rows. */
    TOO_FULL,
    /** The window has left the network's history. */
    TOO_OLD;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Kind kind;
  private final boolean fromNetwork;

  PullException(Kind kind, String message) {
    this(kind, message, false);
  }

  private PullException(Kind kind, String message, boolean fromNetwork) {
    super(message, null, false, false);
    this.kind = kind;
    this.fromNetwork = fromNetwork;
  }

  /** The network's own error answer. */
  static PullException answered(Kind kind, String words) {
    return new PullException(kind, words, true);
  }

  static PullException of(Throwable failure) {
    return failure instanceof PullException known
        ? known
        : new PullException(Kind.FAILED, Throwables.getRootCause(failure).toString());
  }

  Kind kind() {
    return kind;
  }

  /** Whether the query itself was refused. A timeout, a bad key or Kafka says nothing of that. */
  boolean refusesQuery() {
    return fromNetwork && kind != Kind.DENIED;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
