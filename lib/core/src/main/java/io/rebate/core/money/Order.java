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
        Facts.none(key), FromCatalogue.NOTHING, null, Standing.NOTHING, Instant.EPOCH, 0);
  }

  public OrderKey key() {
    return facts.key();
  }

  public Order with(Facts newFacts) {
    return new Order(facts.merge(newFacts), fromCatalogue, owner, booked, bookedAt, version);
  }

  public Order with(FromCatalogue completed) {
    return new Order(facts, completed, owner, booked, bookedAt, version);
  }

  public Order with(Owner newOwner) {
    return new Order(facts, fromCatalogue, newOwner, booked, bookedAt, version);
  }

  /** Where the rules say that its money should stand. */
  public Standing target(Instant now) {
    Snapshot snapshot = facts.snapshot();
    if (snapshot == null) {
      return Standing.NOTHING;
    }
    Terms terms = owner == null ? null : owner.terms();
    return Standing.of(snapshot, facts.refunds(), terms, fromCatalogue.commissionBps(), now);
  }

  /** This order booked at its target; or {@code stored} itself, if that would change nothing. */
  public Order bookedOver(Order stored, Instant now) {
    // A clock that steps back must not undo a release.
    Instant at = now.isAfter(bookedAt) ? now : bookedAt;
    Standing target = target(at);
    boolean same =
        facts.equals(stored.facts)
            && fromCatalogue.equals(stored.fromCatalogue)
            && Objects.equals(owner, stored.owner)
            && target.equals(stored.booked);
    return same ? stored : new Order(facts, fromCatalogue, owner, target, at, version + 1);
  }

  /** The tags whose binding would give it an owner, in order; none if it has one or is a stub. */
  public List<String> openTags() {
    Snapshot snapshot = facts.snapshot();
    if (owner != null || snapshot == null) {
      return List.of();
    }
    List<String> tags = new ArrayList<>(facts.attribution().tags());
    tags.add(Attribution.claimTag(snapshot.buyerNumber()));
    return tags;
  }
}
