package io.rebate.e2e.drill;

import io.rebate.e2e.Offsets;
import io.rebate.servers.ServerException;
import io.rebate.servers.Wait;
import io.rebate.store.booking.Adoptions;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.DueOrders;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One drill: the sale, the faults during it, and the judges after it. */
final class Drill {
  private static final Duration CATCH_UP_LIMIT = Duration.ofMinutes(2);

  /** With less of the sale left, a fault would find little to bite. */
  private static final Duration LAST_ROUND = Duration.ofSeconds(6);

  private final Rig rig;
  private final Script script;
  private final Expected expected;
  private final Feeder feeder;
  private final BadRows badRows;
  private final Claimants claimants;
  private final Payouts payouts;
  private final Handovers handovers;
  private final Readers readers;
  private final Crowd crowd;

  Drill(Rig rig, int seed, Duration length, int rate) {
    this.rig = rig;
    rig.start();
    script = new Script(seed, length, rate);
    expected = new Expected(script.sale());
    feeder = new Feeder(rig, script, rate);
    badRows = new BadRows(rig, script, expected);
    claimants = new Claimants(rig, script, expected, feeder::wave);
    payouts = new Payouts(rig, script);
    handovers = new Handovers(rig, script, expected);
    readers = new Readers(rig, script, feeder::wave);
    crowd = new Crowd(rig);
  }

  List<Check> run(Schedule schedule) {
    feeder.prepare();
    var canaries = new Canaries(rig, script, expected, readers);
    var rounds = new Rounds(new Scene(rig, crowd, readers, canaries, expected));
    readers.start();
    boolean whole =
        rounds.play(schedule, this::open, () -> feeder.left().compareTo(LAST_ROUND) > 0)
            && finish();
    crowd.stop();

    var checks = new ArrayList<Check>();
    Check reads = readers.finish();
    if (whole) {
      var books = new BooksJudge(rig.books(), expected);
      checks.add(books.orders(feeder.accepted()));
      checks.add(badRows.judge());
      checks.add(payouts.judge());
      checks.add(books.balances(payouts.made()));
      checks.add(books.audit());
      rig.timeline.note("%s; %s", claimants.summary(), handovers.summary());
    }
    checks.addAll(List.of(reads, rounds.bites(), rounds.recoveries(), rig.conduct()));
    return checks;
  }

  private void open() {
    crowd.add(4, Duration.ZERO, feeder::sendNext);
    crowd.add(1, Duration.ofMillis(400), payouts::withdraw);
    crowd.add(1, Duration.ofMillis(500), claimants::claimNext);
    crowd.add(1, Duration.ofSeconds(1), badRows::send);
    crowd.add(1, Duration.ofSeconds(2), handovers::passOnNext);
    rig.timeline.note("the sale begins");
  }

  /** Returns whether the system came to rest, with all its input taken. */
  private boolean finish() {
    try {
      Wait.until("the sale is sent", CATCH_UP_LIMIT, () -> feeder.left().isZero());
      crowd.finish();
      Offsets.checkpointAllInput(rig.stack, CATCH_UP_LIMIT);
      claimants.finish();
      Wait.until(
          "no hold is due and no binding waits for its orders", Rounds.PROMISE, this::isAtRest);
      rig.timeline.note("all input is booked");
      return true;
    } catch (ServerException e) {
      rig.surprise(String.valueOf(e.getMessage()));
      return false;
    }
  }

  private boolean isAtRest() {
    return Instant.now().isAfter(script.holdsEnd())
        && new Adoptions(new Books(rig.books())).unfinished(1).isEmpty()
        && rig.books().withHandle(sql -> DueOrders.page(sql, null, 1)).isEmpty();
  }
}
