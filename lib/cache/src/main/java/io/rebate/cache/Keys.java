package io.rebate.cache;

import io.rebate.core.message.Invalidation;
import io.rebate.core.message.Invalidation.AccountChange;
import io.rebate.core.message.Invalidation.OrderChange;
import io.rebate.core.message.Invalidation.ProductChange;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/**
 * The name of every cached view, in Redis and in the local tier alike, and which of them a change
 * outdates. A user's keys share a slot. A network's name holds no colon, so no two views share a
 * name whatever their ids hold.
 */
public record Keys(String prefix) {
  /** A product is the one thing that everybody reads at once, so it is spread over the slots. */
  public static final int PRODUCT_COPIES = 16;

  public String balance(long userId) {
    return user(userId, "balance");
  }

  /** The first page of the user's orders. */
  public String orders(long userId) {
    return user(userId, "orders");
  }

  public String quarter(long userId, int quarter) {
    return prefix + ":user:{" + userId + "}:orders:" + quarter;
  }

  public String ledger(long userId) {
    return user(userId, "ledger");
  }

  public String withdrawals(long userId) {
    return user(userId, "withdrawals");
  }

  public String order(String network, String orderId) {
    return prefix + ":order:{" + network + ":" + orderId + "}:detail";
  }

  /** The local tier's name for it. Redis holds only its copies. */
  public String product(String network, String itemId) {
    return prefix + ":product:" + network + ":" + itemId + ":commission";
  }

  public static String copy(String product, int copy) {
    return product + ":" + copy;
  }

  /** Each Redis key that the change outdates, with the version that is current from now on. */
  public void outdatedInRedis(Invalidation change, ObjLongConsumer<String> each) {
    ofAccountsAndOrders(change, each);
    for (ProductChange product : change.products()) {
      String key = product(product.network(), product.itemId());
      for (int copy = 0; copy < PRODUCT_COPIES; copy++) {
        each.accept(copy(key, copy), product.version());
      }
    }
  }

  public void outdatedLocally(Invalidation change, Consumer<String> each) {
    ofAccountsAndOrders(change, (key, version) -> each.accept(key));
    for (ProductChange product : change.products()) {
      each.accept(product(product.network(), product.itemId()));
    }
  }

  private void ofAccountsAndOrders(Invalidation change, ObjLongConsumer<String> each) {
    for (AccountChange account : change.accounts()) {
      each.accept(balance(account.userId()), account.version());
      if (account.ledger()) {
        each.accept(ledger(account.userId()), account.version());
      }
      if (account.withdrawals()) {
        each.accept(withdrawals(account.userId()), account.version());
      }
      if (!account.quarters().isEmpty()) {
        each.accept(orders(account.userId()), account.version());
      }
      for (int quarter : account.quarters()) {
        each.accept(quarter(account.userId(), quarter), account.version());
      }
    }
    for (OrderChange order : change.orders()) {
      each.accept(order(order.network(), order.orderId()), order.version());
    }
  }

  private String user(long userId, String view) {
    return prefix + ":user:{" + userId + "}:" + view;
  }
}
