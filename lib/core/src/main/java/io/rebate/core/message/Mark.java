package io.rebate.core.message;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;

/**
 * The cache-writer's word that all that was committed before a time is gone from the epoch's
 * primaries, and that its evictions precede this mark in the feed.
 *
 * @param atMillis that time, on the cache-writer's clock
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Mark(long atMillis, Epoch epoch) {
  public Mark {
    requireNonNull(epoch, "a mark needs its epoch");
  }
}
