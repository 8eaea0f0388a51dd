package io.rebate.core.imports;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.core.money.Entry;
import io.rebate.core.money.Order;
import io.rebate.core.money.Owner;
import io.rebate.core.order.Facts;
import io.rebate.core.payout.Payee;
import io.rebate.core.payout.Withdrawal;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of an import, checked as far as it can be without the books. */
public sealed interface Line {
  /** A line's {@code type}. Within a batch they are taken in this order. */
  enum Kind {
    USER,
    BINDING,
    BALANCE,
    WITHDRAWAL,
    ORDER
  }

  /** What a line is about. Each is imported once. The network is empty where there is none. */
  record Subject(Kind kind, String network, String name) {}

  /** What a line says of a user's money: brought in with it, or credited for it before. */
  record Money(@Nullable Long userId, long openingFen, long creditedFen) {
    static final Money NONE = new Money(null, 0, 0);
  }

  Subject subject();

  default Money money() {
    return Money.NONE;
  }

  /** A user's level and block. */
  record User(Long userId, @Nullable String level, @Nullable Boolean blocked) implements Line {
    public User {
      Check.range("userId", userId, 1, Long.MAX_VALUE);
      Check.id("level", level, Limits.ID_BYTES);
    }

    @Override
    public Subject subject() {
      return new Subject(Kind.USER, "", userId.toString());
    }
  }

  /** A tag's present binding, or a claim. */
  record Tag(String network, String tag, Long userId, @Nullable Instant from) implements Line {
    public Tag {
      Check.text("network", network);
      Check.requiredId("tag", tag, Limits.TAG_BYTES);
      Check.range("userId", userId, 1, Long.MAX_VALUE);
      checkArgument(from == null || !from.isBefore(Instant.EPOCH), "from is before 1970");
    }

    @Override
    public Subject subject() {
      return new Subject(Kind.BINDING, network, tag);
    }
  }

  /** What a user has available, apart from open withdrawals, and has been paid so far. */
  record Opening(Long userId, Long availableFen, @Nullable Long withdrawnFen) implements Line {
    public Opening {
      Check.range("userId", userId, 1, Long.MAX_VALUE);
      Check.range("availableFen", availableFen, -Limits.MAX_FEN, Limits.MAX_FEN);
      Check.range("withdrawnFen", requireNonNullElse(withdrawnFen, 0L), 0, Limits.MAX_FEN);
    }

    @Override
    public Subject subject() {
      return new Subject(Kind.BALANCE, "", userId.toString());
    }

    @Override
    public Money money() {
      return new Money(userId, availableFen + requireNonNullElse(withdrawnFen, 0L), 0);
    }

    public List<Entry> entries() {
      long paid = requireNonNullElse(withdrawnFen, 0L);
      return Stream.of(
              Entry.withPlatform(userId, Entry.Kind.OPENING, availableFen),
              new Entry(
                  userId,
                  Entry.Kind.OPENING,
                  Entry.Account.PLATFORM,
                  Entry.Account.WITHDRAWN,
                  paid,
                  null,
                  null,
                  null))
          .filter(entry -> entry.amountFen() > 0)
          .toList();
    }
  }

  /** A withdrawal that the old system has not begun to pay. {@code id} is its id there. */
  record OpenWithdrawal(
      String id,
      Long userId,
      Long amountFen,
      Withdrawal.Status status,
      Payee payee,
      @Nullable Instant requestedAt)
      implements Line {
    public OpenWithdrawal {
      Check.requiredId("id", id, Limits.ID_BYTES);
      Check.range("userId", userId, 1, Long.MAX_VALUE);
      Check.range("amountFen", amountFen, 1, Limits.MAX_FEN);
      // The provider knows a payment under way by its old id, and would pay a new one again.
      checkArgument(
          status == Withdrawal.Status.REQUESTED || status == Withdrawal.Status.APPROVED,
          "status must be requested or approved: let a payment under way end in the old system");
      Payee.check(payee);
    }

    @Override
    public Subject subject() {
      return new Subject(Kind.WITHDRAWAL, "", id);
    }

    @Override
    public Money money() {
      return new Money(userId, amountFen, 0);
    }
  }

  /**
   * An order as the old system knew it.
   *
   * @param creditedFen the part of its rebate that the owner's opening balance already holds
   */
  record OldOrder(Facts facts, @Nullable Owner owner, long creditedFen) implements Line {
    @Override
    public Subject subject() {
      return new Subject(Kind.ORDER, facts.key().network(), facts.key().orderId());
    }

    @Override
    public Money money() {
      return owner == null ? Money.NONE : new Money(owner.userId(), 0, creditedFen);
    }

    /** The networks may have reported it already. The old system's owner and terms still win. */
    public Order over(Order stored) {
      Order merged = stored.with(facts).admitted();
      return owner == null ? merged : merged.with(owner);
    }
  }
}
