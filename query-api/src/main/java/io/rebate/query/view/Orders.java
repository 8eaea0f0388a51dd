package io.rebate.query.view;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.Json;
import io.rebate.core.Limits;
import io.rebate.core.order.OrderKey;
import io.rebate.query.tier.Batch;
import io.rebate.query.tier.Freshness;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.OrderFilter;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.Source;
import io.rebate.query.tier.TieredCache;
import io.rebate.query.tier.View;
import io.rebate.store.read.ShownOrder;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** One order. Its entry's note is its owner, so a token is checked without reading the answer. */
public record Orders(
    TieredCache cache,
    Keys keys,
    OrderFilter filter,
    Freshness freshness,
    Batch<OrderKey, Entry> loads)
    implements Endpoint {

  private static final CompletableFuture<Served<Answer>> RULED_OUT =
      CompletableFuture.completedFuture(new Served<>(Answer.NOT_FOUND, 0, Source.BLOOM, false));

  public Orders(TieredCache cache, Keys keys, OrderFilter filter, Freshness freshness) {
    this(cache, keys, filter, freshness, new Batch<>(Orders::load));
  }

  @Override
  public CompletableFuture<Served<Answer>> answer(Question question) {
    var key = new OrderKey(question.network(), question.id("order", Limits.ID_BYTES));
    View<Answer> view = view(key);
    // The filter is too large for the processor's caches, so a hot order is spared it.
    if (!cache.hasSeen(view)
        && freshness.isFresh(System.currentTimeMillis())
        && !filter.mightContain(key)) {
      return RULED_OUT;
    }
    return cache
        .get(view)
        .thenApply(order ->
            question.caller().maySee(order.value().ownerId) ? order : order.with(Answer.NOT_FOUND));
  }

  public View<Answer> view(OrderKey key) {
    return new Batched<>(Kind.ORDER, keys.order(key.network(), key.orderId()), key, loads);
  }

  private static Map<OrderKey, Entry> load(Handle sql, Set<OrderKey> keys) {
    Map<OrderKey, ShownOrder> found = ShownOrder.find(sql, keys);
    return Maps.asMap(keys, key -> entry(found.get(key)));
  }

  private static Entry entry(@Nullable ShownOrder order) {
    return order == null
        ? Entry.NOT_FOUND
        : Entry.of(order.version(), requireNonNullElse(order.userId(), ""), Json.bytes(order));
  }
}
