package io.rebate.core.money;

import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An order as the books hold it.
 *
 * @param booked where its money stood at {@code bookedAt}, which is what the accounts reflect
 * @param version rises with every change; 0 for an order that is not stored yet
 */
public record Order(
    Facts facts,
    FromCatalogue fromCatalogue,
    @Nullable Owner owner,
    Rulings rulings,
    Standing booked,
    Instant bookedAt,
    long version) {

  /** What stands in for a title or a commission that the network left out. Kept once used. */
  public record FromCatalogue(@Nullable String title, @Nullable Integer commissionBps) {
    public static final FromCatalogue NOTHING = new FromCatalogue(null, null);

    public boolean lacksFor(Snapshot snapshot) {
      return lacksTitle(snapshot) || lacksRate(snapshot);
    }

    public FromCatalogue completed(Snapshot snapshot, Product product) {
      return new FromCatalogue(
          lacksTitle(snapshot) ? product.item().title() : title,
          lacksRate(snapshot) ? Integer.valueOf(product.commissionBps()) : commissionBps);
    }

    private boolean lacksTitle(Snapshot snapshot) {
      return title == null && snapshot.item().title() == null;
    }

    private boolean lacksRate(Snapshot snapshot) {
      return commissionBps == null && snapshot.commissionFen() == null;
    }
  }

  public static Order unknown(OrderKey key) {
    return new Order(
        Facts.none(key),
        FromCatalogue.NOTHING,
        null,
        Rulings.NONE,
        Standing.NOTHING,
        Instant.EPOCH,
        0);
  }

  public OrderKey key() {
    return facts.key();
  }

  public Order with(Facts newFacts) {
    return new Order(
        facts.merge(newFacts), fromCatalogue, owner, rulings, booked, bookedAt, version);
  }

  public Order with(FromCatalogue completed) {
    return new Order(facts, completed, owner, rulings, booked, bookedAt, version);
  }

  public Order with(Owner newOwner) {
    return new Order(facts, fromCatalogue, newOwner, rulings, booked, bookedAt, version);
  }

  /** This order, exempt from the cutover. */
  public Order admitted() {
    return with(new Rulings(true, rulings.cleared()));
  }

  /** This order with its dispute, if it has one, cleared as far as it is known now. */
  public Order withDisputeCleared() {
    Snapshot snapshot = facts.snapshot();
    return snapshot == null || !booked.disputed()
        ? this
        : with(new Rulings(rulings.admitted(), Dispute.grounds(snapshot, facts.refunds())));
  }

  /** Where the rules say that its money should stand, a pause aside. */
  public Standing target(Instant now, @Nullable Instant cutover) {
    Snapshot snapshot = facts.snapshot();
    if (snapshot == null) {
      return Standing.NOTHING;
    }
    Terms terms = owner == null ? null : owner.terms();
    Standing standing =
        Standing.of(
            snapshot,
            facts.refunds(),
            rulings.cleared(),
            terms,
            fromCatalogue.commissionBps(),
            now);
    return cutover != null && isWithheldBy(cutover) ? standing.withheld() : standing;
  }

  /** Whether it was created before the cutover, and neither imported nor released. */
  public boolean isWithheldBy(Instant cutover) {
    Snapshot snapshot = facts.snapshot();
    return snapshot != null && !rulings.admitted() && snapshot.createdAt().isBefore(cutover);
  }

  /** This order booked at its target; or {@code stored} itself, if that would change nothing. */
  public Order bookedOver(Order stored, Conditions conditions) {
    // A clock that steps back must not undo a release.
    Instant at = conditions.now().isAfter(bookedAt) ? conditions.now() : bookedAt;
    Standing target = target(at, conditions.cutover());
    if (conditions.paused()) {
      target = target.paused(stored.booked.availableFen());
    }
    boolean same =
        facts.equals(stored.facts)
            && fromCatalogue.equals(stored.fromCatalogue)
            && Objects.equals(owner, stored.owner)
            && rulings.equals(stored.rulings)
            && target.equals(stored.booked);
    return same ? stored : new Order(facts, fromCatalogue, owner, rulings, target, at, version + 1);
  }

  /**
   * This order as if {@code fen} more of its rebate were available, because another system has
   * credited that. Booking over it posts only the difference.
   */
  public Order credited(long fen) {
    if (fen == 0) {
      return this;
    }
    Standing paid = new Standing(0, booked.availableFen() + fen, true, false, null, null);
    return new Order(facts, fromCatalogue, owner, rulings, paid, bookedAt, version);
  }

  /** This order with its rebate made available, and nothing else changed. */
  Order releasedAt(Instant now) {
    return new Order(facts, fromCatalogue, owner, rulings, booked.released(), now, version + 1);
  }

  /** The tags whose binding would give it an owner, in order; none if it has one or is a stub. */
  public List<String> openTags() {
    Snapshot snapshot = facts.snapshot();
    if (owner != null || snapshot == null) {
      return List.of();
    }
    List<String> tags = new ArrayList<>(facts.attribution().tags());
    tags.add(Attribution.claimTag(snapshot.buyerNumber()));
    return List.copyOf(tags);
  }

  private Order with(Rulings newRulings) {
    return new Order(facts, fromCatalogue, owner, newRulings, booked, bookedAt, version);
  }
}
