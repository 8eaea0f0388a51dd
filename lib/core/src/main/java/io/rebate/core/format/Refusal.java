package io.rebate.core.format;

/** Ends the mapping of a bad row. It never leaves this package, and carries no stack trace. */
final class Refusal extends RuntimeException {
  final String reason;

  Refusal(String field, String cause) {
    super(null, null, false, false);
    reason = field + " " + cause;
  }
}
