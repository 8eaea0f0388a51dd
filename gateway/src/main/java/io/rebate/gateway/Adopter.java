package io.rebate.gateway;

import io.rebate.store.booking.Adoptions;

/** Gives new bindings the orders that came before them. */
final class Adopter {
  private static final int PER_ROUND = 100;

  private final Desk desk;
  private final Adoptions adoptions;

  Adopter(Desk desk) {
    this.desk = desk;
    this.adoptions = new Adoptions(desk.books());
  }

  /** Books an adoption's next batch. */
  void advance(long adoption) {
    desk.announce(adoptions.advance(adoption));
  }

  /** Ends those that were too large for one batch, or cut off by a crash. They take turns. */
  void finishAll() {
    Turns.untilDone(() -> adoptions.unfinished(PER_ROUND), this::advance);
  }
}
