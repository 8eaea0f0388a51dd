package io.rebate.core.format;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A payload that fails as a whole. The message is one printable line of under 500 characters. */
public final class PayloadException extends Exception {
  /** Why no row could be taken. */
  public enum Kind {
    NOT_JSON,
    /** The network answered with an error instead of rows. */
    NETWORK_ERROR,
    /** Past one of the limits in {@link Payload}. */
    TOO_LARGE
  }

  private final Kind kind;
  private final @Nullable NetworkError networkError;

  PayloadException(Kind kind, String message) {
    this(kind, message, null);
  }

  PayloadException(NetworkError error) {
    this(Kind.NETWORK_ERROR, error.toString(), error);
  }

  private PayloadException(Kind kind, String message, @Nullable NetworkError networkError) {
    super(message, null, false, false);
    this.kind = kind;
    this.networkError = networkError;
  }

  public Kind kind() {
    return kind;
  }

  /** Present exactly when the kind is {@link Kind#NETWORK_ERROR}. */
  public @Nullable NetworkError networkError() {
    return networkError;
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
