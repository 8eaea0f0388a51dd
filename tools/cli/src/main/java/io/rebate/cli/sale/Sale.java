package io.rebate.cli.sale;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A simulated sale. The same seed and time give the same sale, and two seeds share no id. */
public record Sale(Setup setup, List<Story> stories) {
  /**
   * Makes a sale of the ten days up to {@code end}. Its holds take a few seconds or 15 days, so its
   * balances stand still from just after the end.
   *
   * @param seed 0 to 1,000,000
   */
  public static Sale generate(int seed, int orders, Instant end) {
    return generate(seed, orders, Math.max(8, orders / 20), end);
  }

  public static Sale generate(int seed, int orders, int users, Instant end) {
    Random random = new Random(seed);
    Market market = new Market(seed, users, end.truncatedTo(ChronoUnit.SECONDS), random);
    List<Story> stories = new ArrayList<>();
    for (int i = 0; i < orders; i++) {
      stories.add(new Storyteller(market, random).tell(i));
    }
    return new Sale(market.setup(), List.copyOf(stories));
  }

  /** One of the ways in which the sale can reach Rebate. All of them must end alike. */
  public List<Step> steps(long seed) {
    return steps(seed, 60);
  }

  public List<Step> steps(long seed, int maxRowsPerPayload) {
    return new Courier(new Random(seed), maxRowsPerPayload).steps(this);
  }
}
