package io.rebate.query.view;

import com.google.common.collect.Maps;
import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.Json;
import io.rebate.query.tier.Batch;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.TieredCache;
import io.rebate.query.tier.View;
import io.rebate.store.read.ShownBalance;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;

/** A user's balance. */
public record Balances(TieredCache cache, Keys keys, Batch<Long, Entry> loads) implements Endpoint {
  public Balances(TieredCache cache, Keys keys) {
    this(cache, keys, new Batch<>(Balances::load));
  }

  @Override
  public CompletableFuture<Served<Answer>> answer(Question question) {
    return cache.get(view(question.user()), question.minVersion());
  }

  public View<Answer> view(long userId) {
    return new Batched<>(Kind.BALANCE, keys.balance(userId), userId, loads);
  }

  private static Map<Long, Entry> load(Handle sql, Set<Long> users) {
    return Maps.transformValues(
        ShownBalance.of(sql, users),
        balance -> Entry.of(balance.version(), "", Json.bytes(balance)));
  }
}
