/**
 * Fetches orders from the networks that don't push them.
 *
 * <p>A {@link io.rebate.gateway.pull.Puller} polls one feed, a {@link io.rebate.gateway.pull.Walk}
 * cuts its time into windows, a {@link io.rebate.gateway.pull.Feed} pages through each window in
 * its network's way, and a {@link io.rebate.gateway.pull.Line} makes the calls.
 */
package io.rebate.gateway.pull;
