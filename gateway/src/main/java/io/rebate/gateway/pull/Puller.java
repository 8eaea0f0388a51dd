package io.rebate.gateway.pull;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import io.rebate.service.settings.Settings;
import io.rebate.store.pull.Cursors;
import io.rebate.store.pull.Cursors.Pass;
import io.rebate.store.pull.FeedId;
import io.rebate.store.pull.Gaps;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * Polls one feed until its thread is interrupted. The first pass follows the present, in rounds
 * that overlap. Two more follow at a distance, for rows that appeared late. Each has a cursor,
 * which moves only after Kafka has the rows, so a crash repeats a window and skips none.
 */
final class Puller implements Runnable {
  /** The present second is still filling. */
  private static final Duration SETTLING = Duration.ofSeconds(1);

  private final FeedId id;
  private final Settings.Pull settings;
  private final Cursors cursors;
  private final FeedWatch watch;
  private final Walk walk;
  private final List<LaterPass> laterPasses;
  private final Optional<Sweep> sweep;

  private Instant reached = Instant.EPOCH;
  private Instant roundEnd = Instant.EPOCH;
  private long nextRoundNanos = System.nanoTime();

  Puller(
      Line line, Feed feed, Settings.Pull settings, Cursors cursors, Gaps gaps, FeedWatch watch) {
    this.id = line.account.id(feed);
    this.settings = settings;
    this.cursors = cursors;
    this.watch = watch;
    this.walk = new Walk(line, feed, watch::missed);
    var again = Walk.unlessExpired(watch::missed);
    this.laterPasses =
        List.of(
            new LaterPass(Pass.SECOND, settings.secondPass(), new Walk(line, feed, again)),
            new LaterPass(Pass.LAST, settings.lastPass(), new Walk(line, feed, again)));
    this.sweep = feed.byCreation().map(other -> new Sweep(id, new Walk(line, other, again), gaps));
  }

  private record LaterPass(Pass pass, Duration delay, Walk walk) {}

  @Override
  public void run() {
    var persistently =
        Failsafe.with(
            List.of(
                Line.backingOff(settings)
                    .withMaxAttempts(-1)
                    .abortIf((result, failure) -> failure != null && isStopped(failure))
                    .onRetryScheduled(
                        event -> watch.failed(PullException.of(event.getLastException())))
                    .build()));
    try {
      while (!Thread.currentThread().isInterrupted()) {
        if (!persistently.get(this::turn)) {
          Thread.sleep(Math.max(0, (nextRoundNanos - System.nanoTime()) / 1_000_000 + 1));
        }
      }
    } catch (InterruptedException | RuntimeException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean isStopped(Throwable failure) {
    return Thread.currentThread().isInterrupted()
        || (failure instanceof FailsafeException
            && failure.getCause() instanceof InterruptedException);
  }

  /** Reads a window for each pass that is due, the present first. False if nothing more is due. */
  private boolean turn() {
    if (!reached.isBefore(roundEnd) && System.nanoTime() - nextRoundNanos >= 0) {
      reached = second(cursors.find(id, Pass.FIRST).minus(settings.overlap()));
      roundEnd = Walk.now().minus(SETTLING);
      nextRoundNanos = System.nanoTime() + settings.interval().toNanos();
    }
    if (reached.isBefore(roundEnd)) {
      reached = advance(Pass.FIRST, walk.step(reached, roundEnd));
      if (reached.isBefore(roundEnd)) {
        return true;
      }
    }
    boolean busy = false;
    for (LaterPass later : laterPasses) {
      busy |= readAgain(later);
    }
    busy |= sweep.isPresent() && sweep.get().step();
    return busy;
  }

  private boolean readAgain(LaterPass later) {
    Instant from = cursors.find(id, later.pass());
    Instant to = min(reached, second(Instant.now().minus(later.delay())));
    // Waiting for a wide window saves calls, and adds only a fifth to the delay.
    Duration worthReading = max(settings.interval(), later.delay().dividedBy(5));
    if (Duration.between(from, to).compareTo(worthReading) < 0) {
      return false;
    }
    advance(later.pass(), later.walk().step(from, to));
    return true;
  }

  private Instant advance(Pass pass, Instant to) {
    cursors.advance(id, pass, to);
    watch.working();
    return to;
  }

  private static Instant second(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
