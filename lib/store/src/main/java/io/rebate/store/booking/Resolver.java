package io.rebate.store.booking;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import io.rebate.core.money.Order;
import io.rebate.core.money.Owner;
import io.rebate.core.money.Product;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.Snapshot;
import io.rebate.core.rulebook.Purchase;
import io.rebate.core.rulebook.RuleIndex;
import io.rebate.store.sql.Lookup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;

/**
 * Gives one batch of orders what their events don't carry: owners, terms, and the catalogue's
 * titles and rates. It reads only what can matter, with one look-up per table.
 */
final class Resolver {
  private final Handle sql;
  private final ToLongFunction<Instant> versionAt;
  private final LongFunction<RuleIndex> rulesOf;
  private final Map<OrderKey, Bindings.Holder> newOwners;
  private final Map<Long, String> levels = new HashMap<>();
  private final Table<String, String, Product> products = HashBasedTable.create();

  /** The orders in {@code newOwners} get their terms from the rules for their time of creation. */
  Resolver(
      Handle sql,
      Map<OrderKey, Bindings.Holder> newOwners,
      ToLongFunction<Instant> versionAt,
      LongFunction<RuleIndex> rulesOf) {
    this.sql = sql;
    this.newOwners = newOwners;
    this.versionAt = versionAt;
    this.rulesOf = rulesOf;
  }

  List<Order> resolve(List<Order> orders) {
    Set<Long> users = new HashSet<>();
    SetMultimap<String, String> items = HashMultimap.create();
    List<Integer> oldestFirst = reportedByVersion(orders);
    for (int position : oldestFirst) {
      Order order = orders.get(position);
      Snapshot snapshot = snapshot(order);
      Item item = snapshot.item();
      boolean needsProduct = order.fromCatalogue().lacksFor(snapshot);
      Bindings.Holder holder = newOwners.get(order.key());
      if (holder != null) {
        RuleIndex rules = rulesFor(snapshot);
        if (rules.usesLevels()) {
          users.add(holder.userId());
        }
        needsProduct |=
            (item.shopId() == null || item.categoryId() == null) && rules.usesShopsOrCategories();
      }
      if (needsProduct && item.id() != null) {
        items.put(order.key().network(), item.id());
      }
    }
    loadLevels(users);
    loadProducts(items);
    List<Order> resolved = new ArrayList<>(orders);
    for (int position : Lists.reverse(oldestFirst)) {
      resolved.set(position, resolve(orders.get(position)));
    }
    return resolved;
  }

  /**
   * The positions of all but the stubs. Only a few large rulebooks fit in memory, so the orders of
   * one version must come together, or it would be loaded again for each.
   */
  private List<Integer> reportedByVersion(List<Order> orders) {
    long[] versions = new long[orders.size()];
    List<Integer> positions = new ArrayList<>(versions.length);
    for (int position = 0; position < versions.length; position++) {
      Snapshot snapshot = orders.get(position).facts().snapshot();
      if (snapshot != null) {
        versions[position] = versionAt.applyAsLong(snapshot.createdAt());
        positions.add(position);
      }
    }
    positions.sort(Comparator.comparingLong(position -> versions[position]));
    return positions;
  }

  private RuleIndex rulesFor(Snapshot snapshot) {
    return rulesOf.apply(versionAt.applyAsLong(snapshot.createdAt()));
  }

  private static Snapshot snapshot(Order order) {
    return Objects.requireNonNull(order.facts().snapshot());
  }

  private Order resolve(Order order) {
    Snapshot snapshot = snapshot(order);
    String network = order.key().network();
    Item item = snapshot.item();
    Product product = products.isEmpty() ? null : products.get(network, item.id());
    if (product != null) {
      item = item.orElse(product.item());
      order = order.with(order.fromCatalogue().completed(snapshot, product));
    }
    Bindings.Holder holder = newOwners.get(order.key());
    if (holder == null) {
      return order;
    }
    String level = levels.get(holder.userId());
    Purchase purchase =
        new Purchase(network, item, snapshot.channel(), level, snapshot.createdAt());
    RuleIndex rules = rulesFor(snapshot);
    return order.with(new Owner(holder.userId(), holder.tag(), rules.terms(purchase)));
  }

  private void loadLevels(Set<Long> users) {
    Lookup.each(
        sql,
        "SELECT user_id, level FROM users WHERE level IS NOT NULL AND user_id IN (%s)",
        users,
        row -> levels.put(row.number("user_id"), row.text("level")));
  }

  private void loadProducts(SetMultimap<String, String> items) {
    Lookup.eachByNetwork(
        sql,
        "SELECT * FROM products WHERE network = ? AND item_id IN (%s)",
        items.asMap(),
        row -> products.put(row.text("network"), row.text("item_id"), Catalogue.read(row)));
  }
}
