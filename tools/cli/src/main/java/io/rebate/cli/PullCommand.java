package io.rebate.cli;

import io.rebate.core.format.Format;
import io.rebate.gateway.pull.Backfill;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
    name = "pull",
    description = "Fetch the orders last updated in a past span. Exit 1 if any is left out.",
    footer = "%nPulling a row again changes nothing, so after a failure just repeat the command.")
final class PullCommand extends Subcommand implements Callable<Integer> {
  private static final String EXAMPLE = "2026-11-11T00:00:00+08:00";

  @Mixin Target target = new Target();

  @Parameters(paramLabel = "NETWORK", description = "taobao, pdd or jd.")
  String networkName = "";

  @Option(
      names = "--from",
      required = true,
      paramLabel = "TIME",
      description = "Such as " + EXAMPLE + ". The networks keep 90 days.")
  String from = "";

  @Option(names = "--to", required = true, paramLabel = "TIME", description = "Included.")
  String to = "";

  @Override
  public Integer call() {
    Format network =
        Stream.of(Format.TAOBAO, Format.PDD, Format.JD)
            .filter(format -> format.toString().equals(networkName))
            .findFirst()
            .orElseThrow(() -> wrong("only taobao, pdd and jd can be pulled, not " + networkName));
    Instant start = time("--from", from);
    Instant end = time("--to", to);
    if (start.isAfter(end) || start.isAfter(Instant.now())) {
      throw wrong("--from must be in the past, and not after --to");
    }
    Backfill.Result result = Backfill.run(target.settings(), network, start, end, err()::println);
    result.unread().forEach(span -> err().println("rebate: " + span));
    out().printf(Locale.ROOT, "%,d accepted, %,d refused%n", result.accepted(), result.refused());
    return result.refused() == 0 && result.unread().isEmpty() ? 0 : 1;
  }

  private Instant time(String option, String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException _) {
      throw wrong(option + " must be an RFC 3339 time such as " + EXAMPLE + ", not " + text);
    }
  }

  private ParameterException wrong(String message) {
    return new ParameterException(commandLine(), message);
  }
}
