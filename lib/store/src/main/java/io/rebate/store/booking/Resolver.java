package io.rebate.store.booking;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import io.rebate.core.money.Order;
import io.rebate.core.money.Owner;
import io.rebate.core.money.Product;
import io.rebate.core.money.Terms;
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
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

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

  /** An order that is no stub, with its place in the batch and its rulebook's version. */
  private record Reported(
      int position,
      Order order,
      Snapshot snapshot,
      long version,
      Bindings.@Nullable Holder newOwner) {}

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
    List<Reported> oldestFirst = reportedByVersion(orders);
    for (Reported reported : oldestFirst) {
      Item item = reported.snapshot().item();
      boolean needsProduct = reported.order().fromCatalogue().lacksFor(reported.snapshot());
      if (reported.newOwner() != null) {
        RuleIndex rules = rulesOf.apply(reported.version());
        if (rules.usesLevels()) {
          users.add(reported.newOwner().userId());
        }
        needsProduct |=
            (item.shopId() == null || item.categoryId() == null) && rules.usesShopsOrCategories();
      }
      if (needsProduct && item.id() != null) {
        items.put(reported.order().key().network(), item.id());
      }
    }
    loadLevels(users);
    loadProducts(items);
    List<Order> resolved = new ArrayList<>(orders);
    for (Reported reported : oldestFirst.reversed()) {
      resolved.set(reported.position(), resolve(reported));
    }
    return resolved;
  }

  /**
   * All but the stubs. Only a few large rulebooks fit in memory, so the orders of one version must
   * come together, or it would be loaded again for each.
   */
  private List<Reported> reportedByVersion(List<Order> orders) {
    List<Reported> reported = new ArrayList<>(orders.size());
    for (int position = 0; position < orders.size(); position++) {
      Order order = orders.get(position);
      Snapshot snapshot = order.facts().snapshot();
      if (snapshot != null) {
        long version = versionAt.applyAsLong(snapshot.createdAt());
        reported.add(new Reported(position, order, snapshot, version, newOwners.get(order.key())));
      }
    }
    reported.sort(Comparator.comparingLong(Reported::version));
    return reported;
  }

  private Order resolve(Reported reported) {
    Order order = reported.order();
    Snapshot snapshot = reported.snapshot();
    String network = order.key().network();
    Item item = snapshot.item();
    Product product = products.isEmpty() ? null : products.get(network, item.id());
    if (product != null) {
      item = item.orElse(product.item());
      order = order.with(order.fromCatalogue().completed(snapshot, product));
    }
    Bindings.Holder holder = reported.newOwner();
    if (holder == null) {
      return order;
    }
    String level = levels.get(holder.userId());
    Purchase purchase =
        new Purchase(network, item, snapshot.channel(), level, snapshot.createdAt());
    Terms terms = rulesOf.apply(reported.version()).terms(purchase);
    return order.with(new Owner(holder.userId(), holder.tag(), terms));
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
