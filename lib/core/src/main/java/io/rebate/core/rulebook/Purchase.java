package io.rebate.core.rulebook;

import io.rebate.core.order.Item;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What rules are matched against: an order, or a product being quoted, and its user's level. */
public record Purchase(
    String network, Item item, @Nullable String channel, @Nullable String level, Instant at) {}
