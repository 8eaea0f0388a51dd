package io.rebate.cli.sale;

import java.net.URI;
import java.time.Instant;

/** The small sale that {@code rebate up --demo} plays. */
public final class Demo {
  /** Ends the sale with both pending and available money. */
  public static final long USER_ID = Market.FIRST_USER;

  private Demo() {}

  public static Sale sale(Instant end) {
    return Sale.generate(0, 300, end);
  }

  /** Returns, with a line on what it sent, once the gateway has accepted all of it. */
  public static String play(URI gateway, String adminKey) {
    Sale sale = sale(Instant.now());
    Player player = new Player(new Api(gateway, adminKey));
    player.prepare(sale.setup());
    int rows = 0;
    for (Step step : sale.steps(0)) {
      player.play(step);
      rows += step instanceof Step.Delivery delivery ? delivery.rows() : 0;
    }
    return "%d events of %d orders and %d users, from %d networks"
        .formatted(
            rows, sale.stories().size(), sale.setup().users().size(), Source.values().length);
  }
}
