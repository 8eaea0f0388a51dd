package io.rebate.servers;

/** A server could not be found, installed or started. The message is written for the user. */
public final class ServerException extends RuntimeException {
  public ServerException(String message) {
    super(message);
  }

  public ServerException(String message, Throwable cause) {
    super(message, cause);
  }
}
