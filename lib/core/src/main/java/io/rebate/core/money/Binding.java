package io.rebate.core.money;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Gives a user the orders created under a tag in a span of time.
 *
 * @param from inclusive; the epoch for "ever"
 * @param until exclusive; null until the binding is deleted
 */
public record Binding(long userId, Instant from, @Nullable Instant until) {
  public boolean covers(Instant createdAt) {
    return !createdAt.isBefore(from) && (until == null || createdAt.isBefore(until));
  }
}
