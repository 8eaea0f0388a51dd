package io.rebate.query.view;

import static java.util.Objects.requireNonNullElse;

import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.Json;
import io.rebate.core.Limits;
import io.rebate.core.order.OrderKey;
import io.rebate.query.tier.Freshness;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.OrderFilter;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.Source;
import io.rebate.query.tier.TieredCache;
import io.rebate.query.tier.View;
import io.rebate.service.http.Params;
import io.rebate.store.read.ShownOrder;
import java.util.concurrent.CompletableFuture;

/** One order. Its entry's note is its owner, so a token is checked without reading the answer. */
public record Orders(TieredCache cache, Keys keys, OrderFilter filter, Freshness freshness)
    implements Endpoint {

  private static final CompletableFuture<Served<Answer>> RULED_OUT =
      CompletableFuture.completedFuture(new Served<>(Answer.NOT_FOUND, 0, Source.BLOOM, false));

  @Override
  public CompletableFuture<Served<Answer>> answer(Question question) {
    var key = new OrderKey(question.network(), question.id("order", Limits.ID_BYTES));
    if (freshness.isFresh(System.currentTimeMillis()) && !filter.mightContain(key)) {
      return RULED_OUT;
    }
    return cache
        .get(view(key))
        .thenApply(
            order ->
                question.caller().maySee(Params.positiveOrZero(order.value().note()))
                    ? order
                    : order.with(Answer.NOT_FOUND));
  }

  public View<Answer> view(OrderKey key) {
    return new ReadyMade(
        Kind.ORDER,
        keys.order(key.network(), key.orderId()),
        sql -> ShownOrder.find(sql, key).map(Orders::entry).orElse(Entry.NOT_FOUND));
  }

  private static Entry entry(ShownOrder order) {
    return Entry.of(order.version(), requireNonNullElse(order.userId(), ""), Json.bytes(order));
  }
}
