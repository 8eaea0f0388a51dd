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
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Polls one feed. The first pass follows the present, in rounds that overlap. Two more follow at a
 * distance, for rows that appeared late. Each has a cursor, which moves only after Kafka has the
 * rows, so a crash repeats a window and skips none. Each also has a thread and a backoff of its
 * own, so an old window that keeps failing holds no new row back.
 */
final class Puller {
  /** The present second is still filling. */
  private static final Duration SETTLING = Duration.ofSeconds(1);

  private final FeedId id;
  private final Settings.Pull settings;
  private final Cursors cursors;
  private final FeedWatch.Reader present;
  private final List<Runnable> loops = new ArrayList<>();

  /** The end of the first pass's round, once it has got there. The others wait while it has not. */
  private volatile Instant caughtUpTo = Instant.EPOCH;

  private Instant reached = Instant.EPOCH;
  private Instant roundEnd = Instant.EPOCH;

  Puller(
      Function<Line.Observer, Line> lines,
      Feed feed,
      Settings.Pull settings,
      Cursors cursors,
      Gaps gaps,
      FeedWatch watch) {
    this.id = watch.feed;
    this.settings = settings;
    this.cursors = cursors;
    this.present = watch.reader();
    var walk = new Walk(lines.apply(present), feed, watch::missed);
    loops.add(() -> repeat(present, () -> readPresent(walk)));
    var missedAgain = Walk.unlessExpired(watch::missed);
    for (Pass pass : List.of(Pass.SECOND, Pass.LAST)) {
      FeedWatch.Reader reader = watch.reader();
      var again = new Walk(lines.apply(reader), feed, missedAgain);
      loops.add(() -> repeat(reader, () -> readAgain(pass, again, reader)));
    }
    if (feed.byCreation().isPresent()) {
      FeedWatch.Reader reader = watch.reader();
      var sweep =
          new Sweep(id, new Walk(lines.apply(reader), feed.byCreation().get(), missedAgain), gaps);
      loops.add(() -> repeat(reader, () -> sweep(sweep, reader)));
    }
  }

  /** Each runs until its thread is interrupted. */
  List<Runnable> loops() {
    return loops;
  }

  /** Whether the first pass has had nothing but failures for so long. Throttling is an answer. */
  boolean isCutOffFor(Duration time) {
    return present.isCutOffFor(time);
  }

  /** A step reads one window, and says whether more is due at once. */
  private void repeat(FeedWatch.Reader reader, BooleanSupplier step) {
    var persistently =
        Failsafe.with(
            List.of(
                Line.backingOff(settings)
                    .withMaxAttempts(-1)
                    .abortIf((result, failure) -> failure != null && isStopped(failure))
                    .onRetryScheduled(
                        event -> reader.failed(PullException.of(event.getLastException())))
                    .build()));
    try {
      while (!Thread.currentThread().isInterrupted()) {
        long nextRoundNanos = System.nanoTime() + settings.interval().toNanos();
        boolean more = true;
        while (more && !Thread.currentThread().isInterrupted()) {
          more = persistently.get(step::getAsBoolean);
        }
        Thread.sleep(Math.max(0, (nextRoundNanos - System.nanoTime()) / 1_000_000));
      }
    } catch (InterruptedException | RuntimeException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean isStopped(Throwable failure) {
    return Thread.currentThread().isInterrupted()
        || (failure instanceof FailsafeException
            && failure.getCause() instanceof InterruptedException);
  }

  private boolean readPresent(Walk walk) {
    if (!reached.isBefore(roundEnd)) {
      reached = second(cursors.find(id, Pass.FIRST).minus(settings.overlap()));
      roundEnd = Walk.now().minus(SETTLING);
    }
    if (reached.isBefore(roundEnd)) {
      Instant end = walk.step(reached, roundEnd);
      cursors.advance(id, Pass.FIRST, end);
      reached = end;
      present.working();
    }
    boolean behind = reached.isBefore(roundEnd);
    caughtUpTo = behind ? Instant.EPOCH : reached;
    return behind;
  }

  private boolean readAgain(Pass pass, Walk walk, FeedWatch.Reader reader) {
    if (isBehind()) {
      return false;
    }
    Duration delay = pass == Pass.SECOND ? settings.secondPass() : settings.lastPass();
    Instant from = cursors.find(id, pass);
    Instant to = min(caughtUpTo, second(Instant.now().minus(delay)));
    // Waiting for a wide window saves calls, and adds only a fifth to the delay.
    Duration worthReading = max(settings.interval(), delay.dividedBy(5));
    boolean due = Duration.between(from, to).compareTo(worthReading) >= 0;
    if (due) {
      cursors.advance(id, pass, walk.step(from, to));
    }
    reader.ended(due);
    return due;
  }

  private boolean sweep(Sweep sweep, FeedWatch.Reader reader) {
    if (isBehind()) {
      return false;
    }
    boolean due = sweep.step();
    reader.ended(due);
    return due;
  }

  private boolean isBehind() {
    return caughtUpTo.equals(Instant.EPOCH);
  }

  private static Instant second(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
