package io.rebate.core.payout;

import io.rebate.core.Check;
import io.rebate.core.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Where a withdrawal is to be paid. Rebate keeps it for the payout worker, and reads none of it.
 */
public record Payee(String method, String account, String name) {
  private static final String HIDDEN = "****";

  /** For the constructor of whatever has a field {@code payee}. */
  public static void check(@Nullable Payee payee) {
    if (payee == null) {
      throw new IllegalArgumentException("payee is required");
    }
    Check.requiredId("payee.method", payee.method, Limits.ID_BYTES);
    Check.requiredId("payee.account", payee.account, Limits.REFERENCE_BYTES);
    Check.requiredId("payee.name", payee.name, Limits.REFERENCE_BYTES);
  }

  /** Enough for its owner to know it again: the account's end, and the name's first character. */
  public Payee masked() {
    int[] digits = account.codePoints().toArray();
    int shown = Math.min(4, digits.length / 2);
    boolean oneLetter = name.codePointCount(0, name.length()) < 2;
    return new Payee(
        method,
        HIDDEN + new String(digits, digits.length - shown, shown),
        oneLetter ? "*" : Character.toString(name.codePointAt(0)) + "*");
  }

  /** Safe to log. */
  @Override
  public String toString() {
    return "Payee[" + method + "]";
  }
}
