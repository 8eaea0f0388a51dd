package io.rebate.core.order;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What was bought, as far as an event or the catalogue says. */
public record Item(
    @Nullable String id,
    @Nullable String title,
    @Nullable String shopId,
    @Nullable String categoryId) {

  static final Comparator<Item> FIXED_ORDER =
      comparing(Item::title, nullsFirst(naturalOrder()))
          .thenComparing(Item::shopId, nullsFirst(naturalOrder()))
          .thenComparing(Item::categoryId, nullsFirst(naturalOrder()))
          .thenComparing(Item::id, nullsFirst(naturalOrder()));

  /** This item, with what it lacks taken from {@code other}. */
  public Item orElse(Item other) {
    return new Item(
        id,
        title != null ? title : other.title,
        shopId != null ? shopId : other.shopId,
        categoryId != null ? categoryId : other.categoryId);
  }
}
