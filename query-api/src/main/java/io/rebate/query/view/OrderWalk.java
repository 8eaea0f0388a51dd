package io.rebate.query.view;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.Source;
import io.rebate.service.http.Paging;
import io.rebate.store.read.OrderPosition;
import io.rebate.store.read.OrderRange;
import io.rebate.store.read.ShownOrder;
import io.rebate.store.read.Versioned;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;

/**
 * Gathers one page of orders, going down through the cached quarters and on in MySQL where they
 * end. Each step takes up exactly where the last left off, so there is no gap and no repeat.
 */
final class OrderWalk {
  /** Bounds the loads that one request can cause. */
  private static final int MOST_QUARTERS = 4;

  /** How many orders one request looks through for a status. */
  private static final int MOST_EXAMINED = 5_000;

  private final OrderLists lists;
  private final OrderQuery query;
  private final OrderPosition lowest;
  private final List<Listed> found = new ArrayList<>();

  /** All from here up has been looked at. */
  private OrderPosition below;

  /** What can be said for the parts so far. */
  private Served<?> parts;

  private OrderWalk(
      OrderLists lists,
      OrderQuery query,
      OrderPosition lowest,
      OrderPosition below,
      Served<?> parts) {
    this.lists = lists;
    this.query = query;
    this.lowest = lowest;
    this.below = below;
    this.parts = parts;
  }

  static CompletableFuture<Served<Answer>> throughQuarters(
      OrderLists lists, OrderQuery query, Served<?> head, long oldestMillis, long newestMillis) {
    OrderRange range = query.range();
    OrderPosition lowest =
        OrderPosition.startOf(Math.max(range.lowest().createdAtMillis(), oldestMillis));
    OrderPosition below = lower(range.below(), OrderPosition.startOf(newestMillis + 1));
    return new OrderWalk(lists, query, lowest, below, head).nextQuarter(MOST_QUARTERS);
  }

  static CompletableFuture<Served<Answer>> inMySql(OrderLists lists, OrderQuery query) {
    var nothing = new Served<>("", Long.MAX_VALUE, Source.MYSQL, false);
    return new OrderWalk(lists, query, query.range().lowest(), query.range().below(), nothing)
        .restFromMySql();
  }

  private CompletableFuture<Served<Answer>> nextQuarter(int quartersLeft) {
    if (missing() == 0 || Listed.place(below).compareTo(Listed.place(lowest)) <= 0) {
      return completedFuture(page(Optional.empty()));
    }
    if (quartersLeft == 0) {
      return restFromMySql();
    }
    long millis = below.createdAtMillis() - (below.network().isEmpty() ? 1 : 0);
    Quarter quarter = Quarter.around(lists.keys(), query.range().userId(), millis);
    return lists
        .cache()
        .get(quarter)
        .thenCompose(served -> {
          parts = parts.and(served);
          List<Listed> orders = served.value().orders();
          take(orders);
          if (served.value().isWhole()) {
            below = quarter.range().lowest();
            return nextQuarter(quartersLeft - 1);
          }
          below = lower(below, Listed.position(orders.getLast().place()));
          return nextQuarter(0);
        });
  }

  private void take(List<Listed> orders) {
    String top = Listed.place(below);
    String bottom = Listed.place(lowest);
    orders.stream()
        .filter(order -> order.place().compareTo(top) < 0 && order.place().compareTo(bottom) >= 0)
        .filter(order -> query.status() == null || order.status() == query.status())
        .limit(missing())
        .forEach(found::add);
  }

  private CompletableFuture<Served<Answer>> restFromMySql() {
    var rest = new OrderRange(query.range().userId(), lowest, below);
    return lists.mysql().read(Kind.ORDERS.label(), rest.toString(), sql -> readRest(sql, rest));
  }

  private Served<Answer> readRest(Handle sql, OrderRange rest) {
    Optional<OrderPosition> edge =
        query.status() == null ? Optional.empty() : rest.nth(sql, MOST_EXAMINED);
    Versioned<ShownOrder> orders =
        new OrderRange(rest.userId(), edge.orElse(lowest), below)
            .newest(sql, missing(), query.status());
    orders.rows().forEach(order -> found.add(Listed.of(order)));
    parts = parts.and(new Served<>(orders, orders.version(), Source.MYSQL, false));
    return page(edge);
  }

  /** If the search stopped at an edge before the page was full, the next page starts there. */
  private Served<Answer> page(Optional<OrderPosition> edge) {
    Paging.Page<Listed> page =
        missing() > 0 && edge.isPresent()
            ? new Paging.Page<>(found, Paging.cursorAfter(Listed.place(edge.get())))
            : query.paging().page(found, Listed::place);
    return parts.with(Answer.json(page));
  }

  /** One more than the limit is wanted, which shows that another page follows. */
  private int missing() {
    return query.paging().limit() + 1 - found.size();
  }

  private static OrderPosition lower(OrderPosition a, OrderPosition b) {
    return Listed.place(a).compareTo(Listed.place(b)) <= 0 ? a : b;
  }
}
