package io.rebate.cli;

import io.rebate.cli.stack.Migration;
import io.rebate.service.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "migrate", description = "Create or upgrade the tables and the topics.")
final class MigrateCommand extends Subcommand implements Runnable {
  @Mixin Target target = new Target();

  @Override
  public void run() {
    Settings settings = target.settings();
    out().println("the tables are up to date; migrations applied: " + Migration.tables(settings));
    Migration.topics(settings);
    out().println("the topics are there for " + settings.networks());
  }
}
