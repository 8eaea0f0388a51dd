package io.rebate.core.money;

import org.jspecify.annotations.Nullable;

/**
 * Who gets an order's rebate, and on what terms.
 *
 * @param tag the bound tag that led to the user; null if the event named the user
 */
public record Owner(long userId, @Nullable String tag, Terms terms) {}
