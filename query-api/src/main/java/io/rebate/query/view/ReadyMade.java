package io.rebate.query.view;

import io.rebate.cache.Entry;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.View;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** A view whose entry is the very answer. */
record ReadyMade(Kind kind, String key, Function<Handle, Entry> loader) implements View<Answer> {
  @Override
  public Entry load(Handle sql) {
    return loader.apply(sql);
  }

  @Override
  public Answer open(Entry entry) {
    return Answer.of(entry);
  }
}
