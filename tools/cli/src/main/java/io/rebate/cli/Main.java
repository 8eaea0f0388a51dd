package io.rebate.cli;

import com.google.common.base.Throwables;
import io.rebate.service.settings.SettingsException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code rebate} command. Exit 0 is done, 1 failed and 2 wrong usage. */
@Command(
    name = "rebate",
    description = "The back end of an affiliate cashback service.",
    synopsisSubcommandLabel = "COMMAND",
    footer =
        "%nIn a checkout, `./rebate drill` injects faults and `./rebate bench` measures speed.",
    subcommands = {
      UpCommand.class,
      SendCommand.class,
      PullCommand.class,
      ImportCommand.class,
      AuditCommand.class,
      MigrateCommand.class,
      JobsCommand.class,
      CacheCommand.class,
      ServiceCommand.RunGateway.class,
      ServiceCommand.RunQueryApi.class,
      ServiceCommand.RunCacheWriter.class,
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  public static CommandLine commandLine() {
    return commandLine(new Main());
  }

  /** Another command, with the same manners. */
  public static CommandLine commandLine(Object root) {
    return new CommandLine(root)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, args) -> wrongUsage(e))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(e, command));
  }

  private static int wrongUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    command.getErr().println("rebate: " + e.getMessage());
    if (!UnmatchedArgumentException.printSuggestions(e, command.getErr())) {
      command.usage(command.getErr());
    }
    return CommandLine.ExitCode.USAGE;
  }

  /** Rebate's own exceptions are written for people. Of any other, the root cause says most. */
  private static int failed(Exception e, CommandLine command) {
    Throwable root = Throwables.getRootCause(e);
    if (e.getClass().getName().startsWith("io.rebate.")) {
      command.getErr().println("rebate: " + e.getMessage());
      if (e instanceof SettingsException && String.valueOf(e.getMessage()).endsWith("is not set")) {
        command.getErr().println(Target.hint());
      }
    } else if (root instanceof NullPointerException || e.getMessage() == null) {
      e.printStackTrace(command.getErr());
    } else {
      String cause = e.getMessage().contains(String.valueOf(root.getMessage())) ? "" : ": " + root;
      command.getErr().println("rebate: " + e.getMessage() + cause);
    }
    return CommandLine.ExitCode.SOFTWARE;
  }
}
