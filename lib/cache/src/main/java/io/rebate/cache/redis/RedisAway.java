package io.rebate.cache.redis;

import redis.clients.jedis.exceptions.JedisException;

/** A command that was not sent. It has no stack trace, since an outage makes one for each read. */
final class RedisAway extends JedisException {
  RedisAway(String message) {
    super(message);
  }

  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
