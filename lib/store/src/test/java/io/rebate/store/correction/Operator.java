package io.rebate.store.correction;

import static io.rebate.store.Events.key;
import static io.rebate.store.Events.order;

import io.rebate.core.order.Facts;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.store.TestBooks;
import io.rebate.store.booking.Controls;
import io.rebate.store.booking.DueOrders;
import io.rebate.store.correction.Correction.Kind;
import java.time.Instant;
import java.util.List;

/** Makes corrections on a test's books, as the gateway would. */
public record Operator(TestBooks books) {
  public static Selection span(Instant from, Instant until) {
    return new Selection(null, null, null, null, null, from, until);
  }

  static Selection rule(String ruleId) {
    return new Selection(null, null, null, null, ruleId, null, null);
  }

  Correction reprice(Selection orders, long version) {
    return finish(start(Kind.REPRICE, orders, version, null));
  }

  public Correction reassign(Selection orders, long userId) {
    return finish(start(Kind.REASSIGN, orders, null, userId));
  }

  public Correction release(Selection orders) {
    return finish(start(Kind.RELEASE, orders, null, null));
  }

  Correction clear(String orderId) {
    return start(Kind.CLEAR_DISPUTE, Selection.of(key(orderId)), null, null);
  }

  public void pause(boolean paused) {
    books.books.transact(tx -> Controls.pause(tx, paused));
  }

  /** One pass of the settlement job. Returns how many orders were due. */
  public int sweep() {
    List<DueOrders.Due> due = books.jdbi.withHandle(sql -> DueOrders.page(sql, null, 1000));
    books.books.book(due.stream().map(order -> Facts.none(order.key())).toList());
    return due.size();
  }

  Correction start(Kind kind, Selection orders, Long version, Long userId) {
    return start(
        new Correction.Request(kind, orders, version, userId, false, "a test", "admin"), null);
  }

  Correction start(Correction.Request request, Rulebook draft) {
    return books
        .books
        .transact(tx -> new Corrections(books.books).start(tx, request, draft))
        .result();
  }

  /** Each batch is booked by a new instance, as after a crash. */
  Correction advance(Correction correction) {
    return books
        .books
        .transact(tx -> new Corrections(books.books).advance(tx, correction.id()))
        .result();
  }

  Correction finish(Correction started) {
    Correction correction = started;
    while (correction.status() == Correction.Status.RUNNING) {
      correction = advance(correction);
    }
    return correction;
  }
}
