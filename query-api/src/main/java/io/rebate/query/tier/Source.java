package io.rebate.query.tier;

/** Where an answer came from, nearest first. */
public enum Source {
  BLOOM,
  LOCAL,
  REDIS,
  MYSQL
}
