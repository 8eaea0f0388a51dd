package io.rebate.core.rulebook;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Range;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The orders that a rule is for. An absent field matches any.
 *
 * @param from inclusive, against the order's creation
 * @param until exclusive
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Match(
    @Nullable String network,
    @Nullable String itemId,
    @Nullable String shopId,
    @Nullable String categoryId,
    @Nullable String channelGroup,
    @Nullable String level,
    @Nullable Instant from,
    @Nullable Instant until) {

  static final Match ANY = new Match(null, null, null, null, null, null, null, null);

  public Match {
    checkArgument(from == null || until == null || from.isBefore(until), "from must precede until");
  }

  Range<Instant> span() {
    return Range.closedOpen(from == null ? Instant.MIN : from, until == null ? Instant.MAX : until);
  }
}
