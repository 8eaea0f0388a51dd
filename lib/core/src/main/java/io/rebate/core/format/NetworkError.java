package io.rebate.core.format;

/** An error in the network's own words. What it left out is empty. */
public record NetworkError(String code, String subCode, String message) {
  @Override
  public String toString() {
    return "the network answered with "
        + (code.isEmpty() ? "an error" : "error " + code)
        + (subCode.isEmpty() ? "" : " (" + subCode + ")")
        + (message.isEmpty() ? "" : ": " + message);
  }
}
