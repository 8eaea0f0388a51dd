package io.rebate.store.audit;

/**
 * One thing that the audit has to say.
 *
 * @param subject what it is about, such as {@code order taobao:123} or {@code user 10086}
 */
public record Finding(Kind kind, String subject, String detail) {
  /** Only a mismatch means that the books are off; the others want an operator's eye. */
  public enum Kind {
    MISMATCH,
    OVERDUE_HOLD,
    LONG_DISPUTE
  }

  static Finding mismatch(String subject, String what, Object stored, Object expected) {
    return new Finding(Kind.MISMATCH, subject, what + " is " + stored + ", should be " + expected);
  }

  @Override
  public String toString() {
    return subject + ": " + detail;
  }
}
