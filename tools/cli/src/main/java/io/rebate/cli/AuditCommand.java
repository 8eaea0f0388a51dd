package io.rebate.cli;

import io.rebate.cli.stack.Databases;
import io.rebate.store.Database;
import io.rebate.store.audit.Audit;
import io.rebate.store.audit.Finding;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "audit", description = "Check the books, in one snapshot. Exit 1 if they are off.")
final class AuditCommand extends Subcommand implements Callable<Integer> {
  private static final Duration STATEMENT_LIMIT = Duration.ofMinutes(10);

  @Mixin Target target = new Target();

  @Override
  public Integer call() {
    try (Database database = Databases.open(target.settings(), STATEMENT_LIMIT)) {
      Audit.Summary summary = Audit.run(database.jdbi(), this::print);
      out()
          .printf(
              Locale.ROOT,
              "%s: %,d orders, %,d accounts, %,d entries; %,d mismatches, %,d overdue holds, %,d long disputes%n",
              summary.clean() ? "the books are right" : "THE BOOKS ARE OFF",
              summary.orders(),
              summary.accounts(),
              summary.entries(),
              summary.mismatches(),
              summary.overdueHolds(),
              summary.longDisputes());
      return summary.clean() ? 0 : 1;
    }
  }

  /** An order's id is the sender's text, and must not steer the terminal. */
  private void print(Finding finding) {
    String kind = finding.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    out().println(kind + ": " + finding.toString().replaceAll("\\p{Cc}", " "));
  }
}
