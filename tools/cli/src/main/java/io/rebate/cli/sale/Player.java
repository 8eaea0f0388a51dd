package io.rebate.cli.sale;

import io.rebate.cli.sale.Setup.Binding;
import io.rebate.cli.sale.Setup.Product;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Plays a sale through the gateway's public API, with the admin key. */
public final class Player {
  private final Api gateway;

  public Player(Api gateway) {
    this.gateway = gateway;
  }

  /** Sends all that comes before the first order. */
  public void prepare(Setup setup) {
    setup.rulebooks().forEach(rulebook -> gateway.put(Api.path("rulebook"), rulebook));
    setup
        .levels()
        .forEach((user, level) -> gateway.put(Api.path("users", user), Map.of("level", level)));
    setup.catalogue().forEach(this::list);
    setup.bindings().stream().filter(binding -> !binding.late()).forEach(this::bind);
  }

  public void play(Step step) {
    switch (step) {
      case Step.LateBinding late -> bind(late.binding());
      case Step.Delivery delivery -> deliver(delivery);
    }
  }

  private void deliver(Step.Delivery delivery) {
    JsonNode answer =
        gateway.post(Api.path("callbacks", delivery.source().network()), delivery.body());
    if (answer.path("accepted").asInt() != delivery.rows()) {
      throw new IllegalStateException(
          "of " + delivery.rows() + " good rows, the gateway said " + answer);
    }
  }

  private void list(Product product) {
    gateway.put(
        Api.path("products", product.source().network(), product.id()),
        Map.of(
            "title", product.title(),
            "priceFen", product.priceFen(),
            "commissionBps", product.commissionBps(),
            "shopId", product.shopId(),
            "categoryId", product.categoryId()));
  }

  public static String path(Binding binding) {
    return Api.path("bindings", binding.source().network(), binding.tag());
  }

  public static Map<String, Object> body(Binding binding) {
    String user = Long.toString(binding.userId());
    return binding.from() == null
        ? Map.of("userId", user)
        : Map.of("userId", user, "from", binding.from());
  }

  private void bind(Binding binding) {
    gateway.put(path(binding), body(binding));
  }
}
