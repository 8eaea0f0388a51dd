package io.rebate.query.view;

import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.Json;
import io.rebate.core.Limits;
import io.rebate.core.money.Bps;
import io.rebate.core.money.Product;
import io.rebate.core.money.Terms;
import io.rebate.core.rulebook.Purchase;
import io.rebate.query.tier.CurrentRules;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.TieredCache;
import io.rebate.query.tier.View;
import io.rebate.store.booking.Catalogue;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What a product would earn if it were bought now. The product is cached and the quote is not, as
 * it depends on the level, the rulebook and the time.
 */
public record Quotes(TieredCache cache, Keys keys, CurrentRules rules) implements Endpoint {
  private record Quote(@Nullable String title, long priceFen, long rebateFen, long version) {}

  private record ProductView(String key, String network, String itemId, long userId)
      implements View<Optional<Product>> {

    @Override
    public Kind kind() {
      return Kind.PRODUCT;
    }

    /** A back end's key stands for no one user, so its reads are spread at random. */
    @Override
    public String redisKey() {
      int spread = userId == 0 ? ThreadLocalRandom.current().nextInt() : Long.hashCode(userId);
      return Keys.copy(key, Math.floorMod(spread, Keys.PRODUCT_COPIES));
    }

    @Override
    public Entry load(Handle sql) {
      return Catalogue.find(sql, network, itemId)
          .map(product -> Entry.of(product.version(), "", Json.bytes(product)))
          .orElse(Entry.NOT_FOUND);
    }

    @Override
    public Optional<Product> open(Entry entry) {
      return entry.parts().stream().findFirst().map(json -> Json.read(json, Product.class));
    }
  }

  @Override
  public CompletableFuture<Served<Answer>> answer(Question question) {
    String network = question.network();
    String level = question.param("level");
    return cache
        .get(view(network, question.id("item", Limits.NAME_BYTES), question.caller().userId()))
        .thenApply(found ->
            found.with(
                found.value().map(it -> quote(network, it, level)).orElse(Answer.NOT_FOUND)));
  }

  public View<Optional<Product>> view(String network, String itemId, long userId) {
    return new ProductView(keys.product(network, itemId), network, itemId, userId);
  }

  private Answer quote(String network, Product product, @Nullable String level) {
    Terms terms =
        rules.get().terms(new Purchase(network, product.item(), null, level, Instant.now()));
    long rebateFen = terms.rebateFen(Bps.of(product.priceFen(), product.commissionBps()));
    return Answer.json(
        new Quote(product.item().title(), product.priceFen(), rebateFen, product.version()));
  }
}
