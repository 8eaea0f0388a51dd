package io.rebate.jobs;

import org.jspecify.annotations.Nullable;

/** One Kafka record, and where it came from. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too hot to copy.
public record Received(
    String topic, int partition, long offset, long timestamp, byte @Nullable [] payload) {}
