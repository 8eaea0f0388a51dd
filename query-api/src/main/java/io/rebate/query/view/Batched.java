package io.rebate.query.view;

import io.rebate.cache.Entry;
import io.rebate.query.tier.Batch;
import io.rebate.query.tier.GuardedMySql;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.View;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;

/** Like {@link ReadyMade}, for a view that is read so often that its loads share statements. */
record Batched<K>(Kind kind, String key, K id, Batch<K, Entry> batch) implements View<Answer> {
  @Override
  public Entry load(Handle sql) {
    return batch.loadAlone(sql, id);
  }

  @Override
  public CompletableFuture<Entry> loadThrough(GuardedMySql mysql) {
    return mysql.read(kind.label(), key, batch, id);
  }

  @Override
  public Answer open(Entry entry) {
    return Answer.of(entry);
  }
}
