package io.rebate.store.imports;

import static java.util.Objects.requireNonNullElse;

import io.rebate.core.imports.Line;
import io.rebate.core.money.Binding;
import io.rebate.core.money.Change;
import io.rebate.core.money.Conditions;
import io.rebate.core.money.Entry;
import io.rebate.core.money.Order;
import io.rebate.core.payout.Withdrawal;
import io.rebate.store.booking.Bindings;
import io.rebate.store.booking.NewBindings;
import io.rebate.store.booking.Transaction;
import io.rebate.store.desk.ActionLog;
import io.rebate.store.payout.WithdrawalTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Takes lines of one kind in one transaction, and holds what came of them. */
final class Batch {
  private static final String ADD_USER =
      "INSERT INTO users (user_id, level, blocked) VALUES (?, ?, ?) ON DUPLICATE KEY UPDATE"
          + " level = COALESCE(level, VALUES(level)), blocked = blocked OR VALUES(blocked)";

  final List<Numbered> taken = new ArrayList<>();
  final IdentityHashMap<Numbered, String> refused = new IdentityHashMap<>();

  /** For each order that had been credited more or less than it has earned, what was posted. */
  final IdentityHashMap<Numbered, Long> differences = new IdentityHashMap<>();

  long repeats;

  private final Transaction transaction;
  private final Handle sql;

  /** {@code rehearsed} has the hashes of the lines that a dry run has taken so far. */
  Batch(
      Transaction transaction,
      Line.Kind kind,
      List<Numbered> lines,
      Map<Line.Subject, Long> rehearsed) {
    this.transaction = transaction;
    this.sql = transaction.sql();
    Map<Line.Subject, Long> known = Taken.FOR_GOOD.digests(sql, kind, lines);
    known.putAll(rehearsed);
    for (Numbered line : lines) {
      Long digest = known.putIfAbsent(line.subject(), line.digest());
      if (digest == null) {
        taken.add(line);
      } else if (digest == line.digest()) {
        repeats++;
      } else {
        String what = kind.name().toLowerCase(Locale.ROOT) + " " + line.subject().name();
        refused.put(line, what + " is already imported, with other values");
      }
    }
    if (!taken.isEmpty()) {
      take(kind);
    }
  }

  private void take(Line.Kind kind) {
    switch (kind) {
      case USER -> users();
      case BINDING -> bindings();
      case BALANCE ->
          lines(Line.Opening.class).forEach(line -> line.entries().forEach(transaction::post));
      case WITHDRAWAL -> withdrawals();
      case ORDER -> orders();
    }
    Taken.FOR_GOOD.add(sql, taken);
    if (!taken.isEmpty()) {
      String from = taken.getFirst().place().toString();
      ActionLog.append(
          sql,
          Import.ACTOR,
          "import.lines",
          "import",
          Map.of("type", kind, "lines", taken.size(), "from", from));
    }
  }

  /** What the app has already said of a user here is newer, and a block from either side holds. */
  private void users() {
    PreparedBatch batch = sql.prepareBatch(ADD_USER);
    for (Line.User user : lines(Line.User.class)) {
      batch
          .bind(0, user.userId())
          .bind(1, user.level())
          .bind(2, requireNonNullElse(user.blocked(), false))
          .add();
    }
    batch.execute();
  }

  private void bindings() {
    Map<Bindings.Tag, Binding> wanted = new LinkedHashMap<>();
    for (Line.Tag line : lines(Line.Tag.class)) {
      wanted.put(
          new Bindings.Tag(line.network(), line.tag()),
          new Binding(line.userId(), requireNonNullElse(line.from(), Instant.EPOCH), null));
    }
    Map<Bindings.Tag, Binding> present = NewBindings.add(sql, wanted);
    for (Numbered line : taken) {
      var tag = new Bindings.Tag(line.subject().network(), line.subject().name());
      Binding here = present.get(tag);
      if (here != null
          && (here.until() != null || here.userId() != ((Line.Tag) line.line()).userId())) {
        refused.put(line, "user " + here.userId() + " has or had the tag here");
      }
    }
    taken.removeIf(refused::containsKey);
  }

  /** Each brings its own amount, and freezes it as a request here would. */
  private void withdrawals() {
    Instant now = transaction.now();
    Map<Long, Withdrawal> byId = new LinkedHashMap<>();
    for (Line.OpenWithdrawal line : lines(Line.OpenWithdrawal.class)) {
      var request =
          new Withdrawal.Request(
              line.userId(), "import:" + line.id(), line.amountFen(), line.payee());
      Instant at = requireNonNullElse(line.requestedAt(), now);
      Withdrawal withdrawal;
      // An id is its time and a few random bits, and an export may give thousands the same time.
      do {
        withdrawal = Withdrawal.requested(request, at, 0).moved(line.status(), null, null, now);
      } while (byId.containsKey(withdrawal.id())
          || WithdrawalTable.find(sql, withdrawal.id()).isPresent());
      byId.put(withdrawal.id(), withdrawal);
      transaction.post(Entry.withPlatform(line.userId(), Entry.Kind.OPENING, line.amountFen()));
    }
    WithdrawalTable.add(transaction, List.copyOf(byId.values()));
  }

  private void orders() {
    taken.sort(Comparator.comparing(line -> ((Line.OldOrder) line.line()).facts().key()));
    List<Line.OldOrder> lines = lines(Line.OldOrder.class);
    List<Order> stored = transaction.lock(lines.stream().map(line -> line.facts().key()).toList());
    List<Order> wanted =
        transaction.resolve(
            IntStream.range(0, lines.size())
                .mapToObj(i -> lines.get(i).over(stored.get(i)))
                .toList());
    Conditions conditions = transaction.conditions();
    List<Change> changes = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      Change change =
          Change.of(stored.get(i), wanted.get(i), lines.get(i).creditedFen(), conditions);
      changes.add(change);
      if (change.gainFen() != 0) {
        differences.put(taken.get(i), change.gainFen());
      }
    }
    transaction.write(changes.stream().filter(change -> !change.isEmpty()).toList(), null);
  }

  private <T extends Line> List<T> lines(Class<T> type) {
    return taken.stream().map(line -> type.cast(line.line())).toList();
  }
}
