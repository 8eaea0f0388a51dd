package io.rebate.service.settings;

/** A setting is wrong, unknown or missing. The message names it, and is safe to print. */
public final class SettingsException extends RuntimeException {
  SettingsException(String message) {
    super(message);
  }

  public static SettingsException missing(String name) {
    return wrong(name, "is not set");
  }

  /** Finishes the sentence "The setting NAME ..." with the fault. */
  public static SettingsException wrong(String name, String fault) {
    return new SettingsException(
        "The setting %s (%s) %s".formatted(name, SettingsReader.variable(name), fault));
  }
}
