package io.rebate.core.money;

import io.rebate.core.order.Item;

/** A catalogue entry. */
public record Product(Item item, long priceFen, int commissionBps, long version) {}
