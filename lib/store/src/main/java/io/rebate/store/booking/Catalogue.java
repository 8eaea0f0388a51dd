package io.rebate.store.booking;

import static java.util.Objects.requireNonNull;

import io.rebate.core.message.Invalidation.ProductChange;
import io.rebate.core.money.Product;
import io.rebate.store.sql.Lookup;
import io.rebate.store.sql.Row;
import io.rebate.store.sql.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/** The products that estimates and quotes go by. */
public final class Catalogue {
  private static final String BY_ID =
      "SELECT * FROM products FORCE INDEX (PRIMARY) WHERE network = ? AND item_id IN (%s)";

  private Catalogue() {}

  public static Optional<Product> find(Handle sql, String network, String itemId) {
    return Optional.ofNullable(load(sql, BY_ID, network, List.of(itemId)).get(itemId));
  }

  /**
   * Stores products, whatever versions they carry. One that is the same as before keeps its
   * version, so sending a whole catalogue again empties no cache.
   *
   * @return how many were new or changed
   */
  public static int put(Transaction transaction, String network, List<Product> products) {
    Handle sql = transaction.sql();
    SortedMap<String, Product> wanted = new TreeMap<>();
    products.forEach(product -> wanted.put(requireNonNull(product.item().id()), product));
    Map<String, Product> stored = load(sql, BY_ID + " FOR UPDATE", network, wanted.keySet());
    List<Product> added = new ArrayList<>();
    List<Product> changed = new ArrayList<>();
    wanted.forEach((itemId, product) -> {
      Product before = stored.get(itemId);
      long version = before == null ? 0 : before.version();
      if (!atVersion(product, version).equals(before)) {
        (before == null ? added : changed).add(atVersion(product, version + 1));
        transaction.changed(new ProductChange(network, itemId, version + 1));
      }
    });
    // A plain insert, so that of two transactions that add one product, the second runs again.
    table(network).insert(sql, added);
    table(network).upsert(sql, changed);
    return added.size() + changed.size();
  }

  /** Reads a row of {@code SELECT * FROM products}. */
  public static Product read(Row row) throws SQLException {
    return new Product(
        OrderTable.readItem(row),
        row.number("price_fen"),
        row.integer("commission_bps"),
        row.number("version"));
  }

  private static Product atVersion(Product product, long version) {
    return new Product(product.item(), product.priceFen(), product.commissionBps(), version);
  }

  private static Table<Product> table(String network) {
    return new Table<Product>("products")
        .key("network", product -> network)
        .key("item_id", product -> product.item().id())
        .column("title", product -> product.item().title())
        .column("shop_id", product -> product.item().shopId())
        .column("category_id", product -> product.item().categoryId())
        .column("price_fen", Product::priceFen)
        .column("commission_bps", Product::commissionBps)
        .column("version", Product::version);
  }

  private static Map<String, Product> load(
      Handle sql, String query, String network, Collection<String> itemIds) {
    Map<String, Product> products = new HashMap<>();
    Lookup.eachByNetwork(
        sql, query, Map.of(network, itemIds), row -> products.put(row.text("item_id"), read(row)));
    return products;
  }
}
