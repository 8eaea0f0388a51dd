package io.rebate.query.view;

import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.Json;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.TieredCache;
import io.rebate.query.tier.View;
import io.rebate.store.read.ShownBalance;
import java.util.concurrent.CompletableFuture;

/** A user's balance. */
public record Balances(TieredCache cache, Keys keys) implements Endpoint {
  @Override
  public CompletableFuture<Served<Answer>> answer(Question question) {
    return cache.get(view(question.user()), question.minVersion());
  }

  public View<Answer> view(long userId) {
    return new ReadyMade(
        Kind.BALANCE,
        keys.balance(userId),
        sql -> {
          ShownBalance balance = ShownBalance.of(sql, userId);
          return Entry.of(balance.version(), "", Json.bytes(balance));
        });
  }
}
