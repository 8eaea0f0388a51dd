package io.rebate.core.payout;

/**
 * Where a withdrawal is to be paid. Rebate keeps it for the payout worker, and reads none of it.
 */
public record Payee(String method, String account, String name) {
  private static final String HIDDEN = "****";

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
