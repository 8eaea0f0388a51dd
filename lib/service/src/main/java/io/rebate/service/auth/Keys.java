package io.rebate.service.auth;

import org.jspecify.annotations.Nullable;

/** A source of keys. It is asked on the event loop, so it answers from memory. */
public interface Keys {
  @Nullable Caller holderOf(String key);
}
