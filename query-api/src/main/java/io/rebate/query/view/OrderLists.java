package io.rebate.query.view;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.Json;
import io.rebate.query.tier.GuardedMySql;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.TieredCache;
import io.rebate.service.http.Paging;
import io.rebate.store.read.OrderRange;
import io.rebate.store.read.ShownOrder;
import io.rebate.store.read.Versioned;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;

/**
 * A user's orders. The plain first page, which most requests want, is cached ready-made, however
 * many quarters it spans. Its note holds the times of the user's oldest and newest orders, which
 * tell every other page which quarters to walk.
 */
public record OrderLists(TieredCache cache, GuardedMySql mysql, Keys keys) implements Endpoint {
  private static final Paging FIRST = new Paging(Paging.DEFAULT_LIMIT, null);

  @Override
  public CompletableFuture<Served<Answer>> answer(Question question) {
    OrderQuery query = OrderQuery.of(question);
    long userId = query.range().userId();
    long minVersion = question.minVersion();
    var first = new ReadyMade(Kind.ORDERS, keys.orders(userId), sql -> firstPage(sql, userId));
    if (query.isPlainFirstPage()) {
      return cache.get(first, minVersion);
    }
    return cache
        .get(first)
        .thenCompose(head -> walk(query, head))
        .thenCompose(
            page ->
                page.version() >= minVersion
                    ? completedFuture(page)
                    : OrderWalk.inMySql(this, query));
  }

  private CompletableFuture<Served<Answer>> walk(OrderQuery query, Served<Answer> head) {
    String times = head.value().note();
    if (times.isEmpty()) {
      return completedFuture(head);
    }
    int space = times.indexOf(' ');
    long oldest = Long.parseLong(times, 0, space, 10);
    long newest = Long.parseLong(times, space + 1, times.length(), 10);
    return OrderWalk.throughQuarters(this, query, head, oldest, newest);
  }

  private static Entry firstPage(Handle sql, long userId) {
    Versioned<ShownOrder> newest = OrderRange.all(userId).newest(sql, FIRST.limit() + 1);
    List<ShownOrder> orders = newest.rows();
    String times = "";
    if (!orders.isEmpty()) {
      long oldest =
          orders.size() > FIRST.limit()
              ? OrderRange.oldestMillis(sql, userId)
              : orders.get(orders.size() - 1).createdAt().toEpochMilli();
      times = oldest + " " + orders.get(0).createdAt().toEpochMilli();
    }
    byte[] page = Json.bytes(FIRST.page(orders, order -> Listed.place(order.position())));
    return Entry.of(newest.version(), times, page);
  }
}
