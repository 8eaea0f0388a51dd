package io.rebate.store.imports;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import io.rebate.core.imports.Line;
import io.rebate.store.booking.Adoptions;
import io.rebate.store.booking.Books;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Moves in from another system, a batch of lines at a time. A line commits together with the note
 * that it was taken, so an import that stopped anywhere is ended by running it again. A dry run
 * makes the same transactions, and rolls each back.
 */
public final class Import implements AutoCloseable {
  /** For its writers, and for a dry run's notes. */
  public static final int CONNECTIONS = 3;

  static final String ACTOR = "rebate import";
  private static final int BATCH = 2000;
  private static final int WRITERS = CONNECTIONS - 1;

  private final Books books;
  private final Listener listener;
  private final @Nullable Handle rehearsal;
  private final Map<Line.Kind, List<Numbered>> waiting = new EnumMap<>(Line.Kind.class);
  private final Tally tally = new Tally();
  private final ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
  private final Deque<Sent> sent = new ArrayDeque<>();
  private int waitingLines;

  private record Sent(
      Line.Kind kind, List<Numbered> lines, Set<Line.Subject> subjects, Future<Batch> outcome) {}

  /** Where a line stands. */
  public record Place(String file, long line) {
    @Override
    public String toString() {
      return file + ":" + line;
    }
  }

  /** Hears of the lines that want the operator's eye. */
  public interface Listener {
    void refused(Place place, String reason);

    /** The order has earned so much more than it was credited; or less, if negative. */
    void differs(Place place, long fen);
  }

  private static final class RolledBack extends RuntimeException {
    final transient Batch batch;

    RolledBack(Batch batch) {
      super(null, null, false, false);
      this.batch = batch;
    }
  }

  private Import(Books books, @Nullable Handle rehearsal, Listener listener) {
    this.books = books;
    this.rehearsal = rehearsal;
    this.listener = listener;
  }

  /** Stores the cutover, or throws {@link Cutover.Refused}. */
  public static Import begin(Jdbi jdbi, Instant cutover, boolean dryRun, Listener listener) {
    Books books = new Books(jdbi);
    if (dryRun) {
      jdbi.useHandle(sql -> Cutover.check(sql, cutover));
      return new Import(books, Taken.openRehearsal(jdbi), listener);
    }
    Cutover.store(books, cutover);
    return new Import(books, null, listener);
  }

  public void add(Line line, Place place) {
    Numbered numbered = Numbered.of(line, place);
    waiting.computeIfAbsent(numbered.subject().kind(), kind -> new ArrayList<>()).add(numbered);
    if (++waitingLines == BATCH) {
      flush();
    }
  }

  /** Counts a line that could not be read. */
  public void refuse(Place place, String reason) {
    tally.countRefused();
    listener.refused(place, reason);
  }

  /** So far. */
  public Tally tally() {
    return tally;
  }

  /** Takes the last lines, and gives the new bindings the orders that waited for them. */
  public void finish() {
    flush();
    while (!sent.isEmpty()) {
      awaitOldest();
    }
    Adoptions adoptions = new Adoptions(books);
    List<Long> unfinished = rehearsal == null ? adoptions.unfinished(BATCH) : List.of();
    while (!unfinished.isEmpty()) {
      unfinished.forEach(adoptions::advance);
      unfinished = adoptions.unfinished(BATCH);
    }
    if (rehearsal == null) {
      Cutover.endImport(books);
    }
  }

  @Override
  public void close() {
    writers.shutdown();
    if (rehearsal != null) {
      rehearsal.close();
    }
  }

  private void flush() {
    waiting.forEach(this::send);
    waiting.clear();
    waitingLines = 0;
  }

  /** Only batches of different orders overlap, so the outcome is that of taking them in turn. */
  private void send(Line.Kind kind, List<Numbered> lines) {
    Set<Line.Subject> subjects = lines.stream().map(Numbered::subject).collect(Collectors.toSet());
    Predicate<Sent> inTheWay =
        other ->
            kind != Line.Kind.ORDER
                || other.kind() != kind
                || !Collections.disjoint(other.subjects(), subjects);
    while (sent.size() == WRITERS || sent.stream().anyMatch(inTheWay)) {
      awaitOldest();
    }
    Map<Line.Subject, Long> rehearsed =
        rehearsal == null ? Map.of() : Taken.IN_REHEARSAL.digests(rehearsal, kind, lines);
    sent.add(new Sent(kind, lines, subjects, writers.submit(() -> write(kind, lines, rehearsed))));
  }

  private Batch write(Line.Kind kind, List<Numbered> lines, Map<Line.Subject, Long> rehearsed) {
    try {
      return books
          .transact(tx -> {
            Batch batch = new Batch(tx, kind, lines, rehearsed);
            if (rehearsal != null) {
              throw new RolledBack(batch);
            }
            return batch;
          })
          .result();
    } catch (RolledBack undone) {
      return undone.batch;
    }
  }

  private void awaitOldest() {
    Sent oldest = sent.remove();
    Batch batch = requireNonNull(Futures.getUnchecked(oldest.outcome()));
    if (rehearsal != null) {
      Taken.IN_REHEARSAL.add(rehearsal, batch.taken);
    }
    tally.count(batch);
    oldest.lines().forEach(line -> report(line, batch));
  }

  private void report(Numbered line, Batch batch) {
    String reason = batch.refused.get(line);
    Long difference = batch.differences.get(line);
    if (reason != null) {
      listener.refused(line.place(), reason);
    } else if (difference != null) {
      listener.differs(line.place(), difference);
    }
  }
}
