package io.rebate.query.tier;

import com.google.common.collect.Comparators;

/**
 * A value, and what can be said for it.
 *
 * @param version the value is that of this version or a later one
 * @param stale whether it is only the last one known
 */
public record Served<T>(T value, long version, Source source, boolean stale) {
  public <U> Served<U> with(U other) {
    return new Served<>(other, version, source, stale);
  }

  /** For a value made of this and another: it is as old and as far away as the worse of them. */
  public Served<T> and(Served<?> other) {
    return new Served<>(
        value,
        Math.min(version, other.version),
        Comparators.max(source, other.source),
        stale || other.stale);
  }
}
