package io.rebate.store.read;

import io.rebate.core.money.Entry;
import io.rebate.store.sql.Row;
import java.sql.SQLException;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A ledger entry as its user sees it. */
public record ShownEntry(
    String id,
    Entry.Kind kind,
    Entry.Account from,
    Entry.Account to,
    long amountFen,
    long availableAfterFen,
    @Nullable String network,
    @Nullable String orderId,
    @Nullable String withdrawalId,
    Instant at) {

  private static final String PAGE =
      Versioned.withAccountVersion(
          "SELECT * FROM ledger FORCE INDEX (by_user) WHERE user_id = :user AND id < :before",
          "id DESC");

  /** The user's entries with ids below {@code beforeId}, newest first. */
  public static Versioned<ShownEntry> page(Handle sql, long userId, long beforeId, int limit) {
    return Versioned.read(
        sql.createQuery(PAGE).bind("user", userId).bind("before", beforeId).bind("limit", limit),
        "id",
        ShownEntry::read);
  }

  private static ShownEntry read(Row row) throws SQLException {
    return new ShownEntry(
        Long.toString(row.number("id")),
        row.constant("kind", Entry.Kind.class),
        row.constant("from_account", Entry.Account.class),
        row.constant("to_account", Entry.Account.class),
        row.number("amount_fen"),
        row.number("available_after_fen"),
        row.textOrNull("network"),
        row.textOrNull("order_id"),
        row.textOrNull("withdrawal_id"),
        row.time("booked_at"));
  }
}
