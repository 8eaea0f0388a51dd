package io.rebate.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import io.rebate.cli.stack.Databases;
import io.rebate.core.format.RowFile;
import io.rebate.core.imports.Line;
import io.rebate.core.imports.LineReader;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import io.rebate.store.imports.Import;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "import",
    description = "Move in from another system. Exit 1 if a line is refused.",
    footer = "%nA line is taken once, so after a failure just repeat the command.")
final class ImportCommand extends Subcommand implements Callable<Integer>, Import.Listener {
  private static final Duration STATEMENT_LIMIT = Duration.ofMinutes(2);
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);
  private static final int REASON_LENGTH = 500;

  @Mixin Target target = new Target();

  @Option(
      names = "--cutover",
      required = true,
      paramLabel = "TIME",
      converter = WithZone.class,
      description = "An order created before this earns nothing unless it is imported or released.")
  Instant cutover = Instant.EPOCH;

  @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
  boolean dryRun;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "JSON Lines in UTF-8; - for stdin.")
  List<String> files = new ArrayList<>();

  private final Stopwatch sinceProgress = Stopwatch.createStarted();
  private long pieces;

  static final class WithZone implements ITypeConverter<Instant> {
    @Override
    public Instant convert(String text) {
      try {
        return OffsetDateTime.parse(text).toInstant().truncatedTo(ChronoUnit.MILLIS);
      } catch (DateTimeParseException _) {
        throw new TypeConversionException("must be a time such as 2026-11-01T00:00:00+08:00");
      }
    }
  }

  @Override
  public Integer call() throws IOException {
    Settings settings = target.settings();
    var inputs = new InputFiles(commandLine(), files);
    var reader = new LineReader(settings.networks());
    try (Database database = Databases.open(settings, Import.CONNECTIONS, STATEMENT_LIMIT);
        Import run = Import.begin(database.jdbi(), cutover, dryRun, this)) {
      inputs.each((file, in) -> read(run, reader, file, in));
      run.finish();
      out().println((dryRun ? "dry run, nothing changed: " : "imported ") + run.tally());
      return run.tally().refused() == 0 ? 0 : 1;
    }
  }

  /** The reason may quote the file, which must not steer the terminal. */
  @Override
  public void refused(Import.Place place, String reason) {
    out()
        .println(
            place + ": " + Ascii.truncate(reason, REASON_LENGTH, "...").replaceAll("\\p{Cc}", " "));
  }

  @Override
  public void differs(Import.Place place, long fen) {
    if (dryRun) {
      out()
          .println(
              place + (fen > 0 ? ": would pay " : ": would take back ") + Math.abs(fen) + " fen");
    }
  }

  private void read(Import run, LineReader reader, String file, InputStream in) throws IOException {
    long before = pieces;
    RowFile.split(
        in,
        (json, line) -> add(run, reader, json, new Import.Place(file, line)),
        (fault, line) -> run.refuse(new Import.Place(file, line), fault));
    if (pieces == before) {
      run.refuse(new Import.Place(file, 1), "the file holds no lines");
    }
  }

  private void add(Import run, LineReader reader, byte[] json, Import.Place place) {
    pieces++;
    Line line;
    try {
      line = reader.read(json, Instant.now());
    } catch (IllegalArgumentException e) {
      run.refuse(place, String.valueOf(e.getMessage()));
      return;
    }
    run.add(line, place);
    if (sinceProgress.elapsed().compareTo(PROGRESS_EVERY) >= 0) {
      err().printf(Locale.ROOT, "%,d lines done, at %s%n", run.tally().lines(), place);
      sinceProgress.reset().start();
    }
  }
}
