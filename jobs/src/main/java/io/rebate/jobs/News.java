package io.rebate.jobs;

import io.rebate.core.order.Facts;

/**
 * An event on its way to be booked.
 *
 * @param ofANewOrder a guess that MySQL does not have the order yet; a wrong one costs only time
 */
public record News(Facts event, boolean ofANewOrder) {}
