package io.rebate.store.booking;

import io.rebate.core.money.Balance;

/**
 * An account that no other transaction can change until this one ends.
 *
 * @param balance with what this transaction has posted so far
 * @param nextVersion the version that it will have if this transaction changes it
 */
public record LockedAccount(Balance balance, long nextVersion) {}
