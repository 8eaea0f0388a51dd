package io.rebate.writer;

/** Another cache-writer has taken over. */
final class Deposed extends RuntimeException {}
