package io.rebate.core.payout;

import com.google.common.math.LongMath;
import io.rebate.core.money.Entry;
import io.rebate.core.money.Entry.Account;
import io.rebate.core.money.Entry.Kind;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A user's request to be paid, and how far it has come.
 *
 * @param accountVersion the account's version once the request was booked
 * @param reference the provider's, once paid
 * @param reason why it was rejected, failed or came back, if the operator said
 */
public record Withdrawal(
    long id,
    Request request,
    Instant requestedAt,
    long accountVersion,
    Status status,
    @Nullable String reference,
    @Nullable String reason,
    Instant updatedAt) {
  private static final int RANDOM_BITS = 20;

  /** What the app asked for. A user's idempotency key names one request for ever. */
  public record Request(long userId, String idempotencyKey, long amountFen, Payee payee) {}

  /** Each status says which of the user's accounts holds the amount. */
  public enum Status {
    REQUESTED(Account.FROZEN),
    APPROVED(Account.FROZEN),
    PAYING(Account.FROZEN),
    PAID(Account.WITHDRAWN),
    REJECTED(Account.AVAILABLE),
    FAILED(Account.AVAILABLE),
    RETURNED(Account.AVAILABLE);

    private final Account holder;

    Status(Account holder) {
      this.holder = holder;
    }

    public Account holder() {
      return holder;
    }
  }

  /**
   * Ids are the time and some random bits. A provider remembers them as idempotency keys, and a
   * counter would give out old ones again after a restore from backup, or in a second install.
   */
  public static long newId(Instant now) {
    return firstIdAt(now) | ThreadLocalRandom.current().nextInt(1 << RANDOM_BITS);
  }

  /** No withdrawal requested at that time or later has a lower id. */
  public static long firstIdAt(Instant time) {
    return LongMath.saturatedMultiply(time.toEpochMilli(), 1 << RANDOM_BITS);
  }

  public static Withdrawal requested(Request request, Instant at, long accountVersion) {
    return new Withdrawal(newId(at), request, at, accountVersion, Status.REQUESTED, null, null, at);
  }

  /** What is null stays as it was. */
  public Withdrawal moved(
      Status to, @Nullable String newReference, @Nullable String why, Instant at) {
    return new Withdrawal(
        id,
        request,
        requestedAt,
        accountVersion,
        to,
        newReference == null ? reference : newReference,
        why == null ? reason : why,
        at);
  }

  /** The entry that brings the amount from where it was to where this status has it, if any. */
  public Optional<Entry> entryFrom(Account from) {
    Account to = status.holder();
    if (from == to) {
      return Optional.empty();
    }
    Kind kind =
        switch (to) {
          case FROZEN -> Kind.WITHDRAWAL;
          case WITHDRAWN -> Kind.PAYOUT;
          case AVAILABLE, PLATFORM -> from == Account.FROZEN ? Kind.UNFREEZE : Kind.RETURN;
        };
    return Optional.of(
        new Entry(request.userId(), kind, from, to, request.amountFen(), null, id, reason));
  }
}
