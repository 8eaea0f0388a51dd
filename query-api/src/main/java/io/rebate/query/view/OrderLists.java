package io.rebate.query.view;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.Json;
import io.rebate.query.tier.Batch;
import io.rebate.query.tier.GuardedMySql;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.TieredCache;
import io.rebate.service.http.Paging;
import io.rebate.store.read.NewestOrders;
import io.rebate.store.read.ShownOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;

/**
 * A user's orders. The plain first page, which most requests want, is cached ready-made, however
 * many quarters it spans. Its note holds the times of the user's oldest and newest orders, which
 * tell every other page which quarters to walk.
 */
public record OrderLists(
    TieredCache cache, GuardedMySql mysql, Keys keys, Batch<Long, Entry> firstPages)
    implements Endpoint {
  private static final Paging FIRST = new Paging(Paging.DEFAULT_LIMIT, null);

  public OrderLists(TieredCache cache, GuardedMySql mysql, Keys keys) {
    this(cache, mysql, keys, new Batch<>(OrderLists::load));
  }

  @Override
  public CompletableFuture<Served<Answer>> answer(Question question) {
    OrderQuery query = OrderQuery.of(question);
    long userId = query.range().userId();
    long minVersion = question.minVersion();
    var first = new Batched<>(Kind.ORDERS, keys.orders(userId), userId, firstPages);
    if (query.isPlainFirstPage()) {
      return cache.get(first, minVersion);
    }
    return cache
        .get(first)
        .thenCompose(head -> walk(query, head))
        .thenCompose(page ->
            page.version() >= minVersion ? completedFuture(page) : OrderWalk.inMySql(this, query));
  }

  private CompletableFuture<Served<Answer>> walk(OrderQuery query, Served<Answer> head) {
    String times = head.value().note;
    if (times.isEmpty()) {
      return completedFuture(head);
    }
    int space = times.indexOf(' ');
    long oldest = Long.parseLong(times, 0, space, 10);
    long newest = Long.parseLong(times, space + 1, times.length(), 10);
    return OrderWalk.throughQuarters(this, query, head, oldest, newest);
  }

  private static Map<Long, Entry> load(Handle sql, Set<Long> users) {
    return Maps.transformValues(
        NewestOrders.of(sql, users, FIRST.limit() + 1), OrderLists::firstPage);
  }

  private static Entry firstPage(NewestOrders newest) {
    List<ShownOrder> orders = newest.orders();
    String times =
        orders.isEmpty()
            ? ""
            : newest.oldestMillis() + " " + orders.getFirst().createdAt().toEpochMilli();
    byte[] page = Json.bytes(FIRST.page(orders, order -> Listed.place(order.position())));
    return Entry.of(newest.version(), times, page);
  }
}
