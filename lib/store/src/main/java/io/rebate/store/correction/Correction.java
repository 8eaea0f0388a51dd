package io.rebate.store.correction;

import io.rebate.core.money.Effect;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An operator's change to a set of orders, and how far it has come.
 *
 * @param total how many orders it has to look at; an estimate until it is done
 * @param effect so far
 */
public record Correction(
    long id,
    Request request,
    Status status,
    long examined,
    long total,
    Effect effect,
    Instant startedAt,
    @Nullable Instant endedAt) {

  /** What is done to each order. */
  public enum Kind {
    /** It gets the terms that a rulebook has for it. */
    REPRICE,
    /** It goes to another user, and keeps its terms. */
    REASSIGN,
    /** The cutover no longer applies to it. */
    RELEASE,
    /** Its dispute, as far as it is known, no longer counts. */
    CLEAR_DISPUTE
  }

  /** What a cancelled correction has booked stays. */
  public enum Status {
    RUNNING,
    DONE,
    CANCELLED
  }

  /**
   * What the operator asked for.
   *
   * @param rulebookVersion for a reprice; null if it tries a draft
   * @param toUserId for a reassign
   * @param reason null only in a dry run
   */
  public record Request(
      Kind kind,
      Selection selection,
      @Nullable Long rulebookVersion,
      @Nullable Long toUserId,
      boolean dryRun,
      @Nullable String reason,
      String actor) {

    Request with(Selection other) {
      return new Request(kind, other, rulebookVersion, toUserId, dryRun, reason, actor);
    }
  }
}
