package io.rebate.store.correction;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.rebate.core.order.OrderKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The orders that a correction is for. An absent field matches any.
 *
 * @param orderId only with a network
 * @param userId the present owner
 * @param tag the one whose binding gave the order its owner, or the claim of its purchase
 * @param ruleId of the order's present terms
 * @param from inclusive, against the order's creation
 * @param until exclusive
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Selection(
    @Nullable String network,
    @Nullable String orderId,
    @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable Long userId,
    @Nullable String tag,
    @Nullable String ruleId,
    @Nullable Instant from,
    @Nullable Instant until) {

  public static Selection of(OrderKey key) {
    return new Selection(key.network(), key.orderId(), null, null, null, null, null);
  }

  public static Selection ofTag(String network, String tag, @Nullable Long userId) {
    return new Selection(network, null, userId, tag, null, null, null);
  }

  /** The order that it names, if it names one. */
  @Nullable OrderKey single() {
    return orderId == null ? null : new OrderKey(requireNonNull(network), orderId);
  }

  boolean covers(Walk.Glance order) {
    Instant createdAt = order.createdAt();
    return createdAt != null
        && matches(network, order.key().network())
        && matches(orderId, order.key().orderId())
        && matches(userId, order.userId())
        && (matches(tag, order.tag()) || matches(tag, order.claimTag()))
        && matches(ruleId, order.ruleId())
        && (from == null || !createdAt.isBefore(from))
        && (until == null || createdAt.isBefore(until));
  }

  private static boolean matches(@Nullable Object wanted, @Nullable Object actual) {
    return wanted == null || wanted.equals(actual);
  }
}
