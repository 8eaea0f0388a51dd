package io.rebate.gateway;

import io.rebate.core.Check;
import io.rebate.core.Limits;
import io.rebate.core.money.Bps;
import io.rebate.core.money.Product;
import io.rebate.core.order.Item;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.Catalogue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The catalogue, a product at a time or in bulk. */
record ProductRoutes(Desk desk) implements Routes {
  private static final String PATH = "/v1/products/{network}/{item}";
  private static final int MAX_PRODUCTS = 10_000;
  private static final int MAX_BULK_BYTES = 8_000_000;

  /** One shape for both ways. A PUT ignores the version, so a GET's answer can be sent back. */
  record Listing(
      @Nullable String itemId,
      String title,
      Long priceFen,
      Integer commissionBps,
      @Nullable String shopId,
      @Nullable String categoryId,
      @Nullable Long version) {

    Listing {
      Check.id("itemId", itemId, Limits.NAME_BYTES);
      Check.text("title", title);
      Check.range("priceFen", priceFen, 0, Limits.MAX_FEN);
      Check.range("commissionBps", commissionBps, 0, Bps.WHOLE);
      Check.id("shopId", shopId, Limits.NAME_BYTES);
      Check.id("categoryId", categoryId, Limits.NAME_BYTES);
    }

    static Listing of(Product product) {
      Item item = product.item();
      return new Listing(
          item.id(),
          Objects.requireNonNull(item.title()),
          product.priceFen(),
          product.commissionBps(),
          item.shopId(),
          item.categoryId(),
          product.version());
    }

    Product product(String id) {
      int[] kept = title.codePoints().limit(Limits.TITLE_LENGTH).toArray();
      var item = new Item(id, new String(kept, 0, kept.length), shopId, categoryId);
      return new Product(item, priceFen, commissionBps, 0);
    }
  }

  record Receipt(int stored, int changed) {}

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get(PATH, Set.of(), this::get),
        Route.put(PATH, Set.of(), this::put),
        Route.put("/v1/products/{network}", Set.of(), this::putMany).withBodyUpTo(MAX_BULK_BYTES));
  }

  private Reply get(Call call) {
    String network = call.network().name();
    String itemId = call.id("item", Limits.NAME_BYTES);
    return desk.read(sql -> Catalogue.find(sql, network, itemId))
        .map(product -> Reply.ok(Listing.of(product)))
        .orElseThrow(() -> Problem.notFound("The catalogue has no such product"));
  }

  private Reply put(Call call) {
    String network = call.network().name();
    String itemId = call.id("item", Limits.NAME_BYTES);
    Listing listing = call.read(Listing.class);
    Call.repeatsPath("itemId", listing.itemId(), itemId);
    Product stored =
        desk.write(tx -> {
          Catalogue.put(tx, network, List.of(listing.product(itemId)));
          call.log(tx, "product.put", "product:" + network + ":" + itemId, listing);
          return Catalogue.find(tx.sql(), network, itemId).orElseThrow();
        });
    return Reply.ok(Listing.of(stored));
  }

  private Reply putMany(Call call) {
    String network = call.network().name();
    Listing[] listings = call.read(Listing[].class);
    if (listings.length > MAX_PRODUCTS) {
      throw new Problem(
          413, "body_too_large", "A call takes at most " + MAX_PRODUCTS + " products");
    }
    List<Product> products = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (Listing listing : listings) {
      String itemId = listing == null ? null : listing.itemId();
      if (listing == null || itemId == null || !ids.add(itemId)) {
        String fault = itemId == null ? "is required" : itemId + " comes twice";
        throw Call.invalidField("[" + products.size() + "]: itemId " + fault);
      }
      products.add(listing.product(itemId));
    }
    return desk.write(tx -> {
      var receipt = new Receipt(products.size(), Catalogue.put(tx, network, products));
      call.log(tx, "products.put", "products:" + network, receipt);
      return Reply.ok(receipt);
    });
  }
}
