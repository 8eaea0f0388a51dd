package io.rebate.query.tier;

import io.rebate.cache.Entry;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;

/**
 * One cached thing, such as one user's balance. To be evicted, its key must be among those that
 * {@link io.rebate.cache.Keys} lists for a change.
 *
 * @param <T> the form in which the local tier holds it: immutable, and equal for equal content
 */
public interface View<T> {
  Kind kind();

  String key();

  /** Which copy to read, where Redis holds several. */
  default String redisKey() {
    return key();
  }

  /** Reads MySQL. The entry's version must not be read later than its content. */
  Entry load(Handle sql);

  default CompletableFuture<Entry> loadThrough(GuardedMySql mysql) {
    return mysql.read(kind().label(), key(), this::load);
  }

  T open(Entry entry);

  /** About how much memory the opened entry takes. */
  default int bytes(Entry entry) {
    return entry.bytes();
  }
}
