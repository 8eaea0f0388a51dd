package io.rebate.gateway.pull;

import static com.google.common.collect.Comparators.min;

import dev.failsafe.Failsafe;
import io.rebate.core.format.Format;
import io.rebate.gateway.Intake;
import io.rebate.gateway.pull.PullException.Kind;
import io.rebate.service.Kafka;
import io.rebate.service.settings.Settings;
import io.rebate.service.settings.SettingsException;
import io.rebate.store.pull.Gap;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** Pulls a past span by the pullers' own calls. It needs only Kafka, and moves no cursor. */
public final class Backfill {
  private static final int ATTEMPTS_AT_A_WINDOW = 3;
  private static final Duration PROGRESS_PAUSE = Duration.ofSeconds(2);

  private final Settings settings;
  private final Account account;
  private final Consumer<String> progress;
  private final Tally tally = new Tally();
  private final Set<String> unread = new LinkedHashSet<>();
  private Instant quietUntil = Instant.MIN;

  /**
   * What reached Kafka.
   *
   * @param refused rows that become dead letters
   * @param unread a line for each span that could not be read, with the reason
   */
  public record Result(long accepted, long refused, List<String> unread) {}

  private Backfill(Settings settings, Format network, Consumer<String> progress) {
    this.settings = settings;
    this.progress = progress;
    this.account =
        Account.find(settings, network)
            .orElseThrow(() -> SettingsException.missing("pull." + network + ".key"));
  }

  /** A feed that fails stops no other. */
  public static Result run(
      Settings settings, Format network, Instant from, Instant to, Consumer<String> progress) {
    var backfill = new Backfill(settings, network, progress);
    // The last second is read whichever end the network leaves out.
    Instant end = min(to.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1), Walk.now());
    return backfill.run(new Window(from.truncatedTo(ChronoUnit.SECONDS), end));
  }

  private Result run(Window span) {
    try (var intake = new Intake(new Kafka(settings.kafka()))) {
      for (Feed feed : account.feeds) {
        var line = new Line(account, settings.pull(), new Outlet(intake, account.network), tally);
        List<Gap> crowded = new ArrayList<>();
        read(line, feed, span, gap -> note(gap, crowded));
        if (!crowded.isEmpty()) {
          Instant end = crowded.getLast().to().plusSeconds(1);
          Consumer<Gap> gaps = Walk.unlessExpired(gap -> unread.add(gap.toString()));
          read(line, feed.byCreation().orElseThrow(), new Window(Instant.EPOCH, end), gaps);
        }
      }
    }
    return new Result(tally.accepted, tally.refused, List.copyOf(unread));
  }

  private void note(Gap gap, List<Gap> crowded) {
    if (gap.cause() == Gap.Cause.CROWDED) {
      progress.accept(gap.toString());
      crowded.add(gap);
    } else {
      unread.add(gap.toString());
    }
  }

  private void read(Line line, Feed feed, Window span, Consumer<Gap> gaps) {
    var walk = new Walk(line, feed, gaps);
    var retry = Line.retry(settings.pull(), Kind.FAILED, tally);
    var patiently = Failsafe.with(List.of(retry.withMaxAttempts(ATTEMPTS_AT_A_WINDOW).build()));
    Instant reached = span.from();
    try {
      while (reached.isBefore(span.to())) {
        Instant from = reached;
        reached = patiently.get(() -> walk.step(from, span.to()));
        show(
            reached.equals(span.to()),
            String.format(
                Locale.ROOT,
                "%s: read up to %s, %,d rows so far",
                account.id(feed),
                reached,
                tally.accepted + tally.refused));
      }
    } catch (PullException e) {
      unread.add("%s: stopped at %s: %s".formatted(account.id(feed), reached, e.getMessage()));
    }
  }

  private void show(boolean always, String line) {
    if (always || Instant.now().isAfter(quietUntil)) {
      progress.accept(line);
      quietUntil = Instant.now().plus(PROGRESS_PAUSE);
    }
  }

  private final class Tally implements Line.Observer {
    private long accepted;
    private long refused;

    @Override
    public void sent(long accepted, long refused) {
      this.accepted += accepted;
      this.refused += refused;
    }

    @Override
    public void failed(PullException fault) {
      show(false, "waiting to try again: " + fault.getMessage());
    }
  }
}
