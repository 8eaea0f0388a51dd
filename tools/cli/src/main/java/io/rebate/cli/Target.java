package io.rebate.cli;

import io.rebate.cli.stack.DataFolder;
import io.rebate.servers.Home;
import io.rebate.servers.ServerException;
import io.rebate.service.settings.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The installation that a command works on: a local stack, or whatever the settings name. */
final class Target {
  static final Path DEFAULT = Path.of(".rebate");
  static final Path DEMO = Path.of(".rebate-demo");

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder of a local stack. Default: .rebate, if it is there.")
  @Nullable Path data;

  Settings settings() {
    return Settings.load(Home.conf("rebate.properties"), variables(System.getenv()));
  }

  /**
   * A folder that is named wins over the environment, which may be left from another stack. The
   * default folder only fills in what the environment lacks.
   */
  Map<String, String> variables(Map<String, String> environment) {
    Map<String, String> stack = DataFolder.env(data == null ? DEFAULT : data);
    if (data != null && stack.isEmpty()) {
      throw new ServerException("no stack has run in " + data + "; start one with `rebate up`");
    }
    var variables = new HashMap<>(data == null ? stack : environment);
    variables.putAll(data == null ? environment : stack);
    return variables;
  }

  /** What to try when a command has no address to go to. */
  static String hint() {
    return DataFolder.hasStack(DEMO)
        ? "To use the demo, add --data " + DEMO
        : "Set it, or name the folder of a `rebate up` with --data";
  }
}
