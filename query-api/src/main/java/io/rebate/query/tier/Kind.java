package io.rebate.query.tier;

import io.rebate.cache.Entry.Shape;
import io.rebate.cache.Lifetime;
import io.rebate.service.settings.Settings;
import java.util.Locale;

/** The kinds of view, and how each is cached. */
public enum Kind {
  BALANCE,
  ORDER,
  ORDERS,
  QUARTER,
  LEDGER,
  WITHDRAWALS,
  PRODUCT;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A quote is no promise of money, so it goes on from cache when the marks stop. */
  public boolean needsMarks() {
    return this != PRODUCT;
  }

  Shape shape() {
    return this == QUARTER ? Shape.ZSET : Shape.HASH;
  }

  Lifetime lifetime(Settings.Cache cache) {
    return switch (this) {
      case BALANCE, LEDGER, WITHDRAWALS -> Lifetime.of(cache.accountLocal(), cache.accountRedis());
      case ORDER, ORDERS, QUARTER -> Lifetime.of(cache.orderLocal(), cache.orderRedis());
      case PRODUCT ->
          new Lifetime(cache.productLocal(), cache.productRefresh(), cache.productRedis());
    };
  }
}
