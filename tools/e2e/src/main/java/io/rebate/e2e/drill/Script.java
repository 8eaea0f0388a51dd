package io.rebate.e2e.drill;

import com.google.common.collect.Lists;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Source;
import io.rebate.cli.sale.Step;
import io.rebate.cli.sale.Story;
import io.rebate.e2e.model.Model;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * The seeded sale, in waves. A wave's events are shuffled together and made only when it is due, so
 * that a long sale fits in memory. Some users are quiet: a stale balance is found only if no
 * further change comes to hide it.
 */
final class Script {
  private static final int USERS = 200;
  private static final int BUSY_WATCHED_USERS = 3;
  private static final int WATCHED_USERS = 32;
  private static final int QUIET_SHARE = 5;
  private static final int WAVE_SECONDS = 15;

  /** What the simulator gives on average, with repeats. */
  static final double EVENTS_PER_ORDER = 5.3;

  /** Of its orders, after most of the quiet users' are left out. */
  private static final double KEPT = 0.9;

  private static final Duration LONGEST_SHORT_HOLD = Duration.ofSeconds(3);

  private final int seed;
  private final int maxRows;
  private final Instant end;
  private final Sale sale;
  private final List<List<Story>> waves;
  private final Model model;

  Script(int seed, Duration length, int rate) {
    this.seed = seed;
    // About seven payloads a second. Many small ones would cost more than their rows do.
    maxRows = Math.min(rate * 2 / 5, 1000);
    // Many orders are confirmed at the very end, so their holds come due amid the faults.
    end = Instant.now().plus(length.dividedBy(2));
    Sale whole =
        Sale.generate(
            seed, (int) (length.toSeconds() * rate / EVENTS_PER_ORDER / KEPT), USERS, end);
    model = new Model(whole.setup());
    List<Long> quiet = whole.setup().users().subList(BUSY_WATCHED_USERS, WATCHED_USERS);
    Random random = new Random(seed);
    Map<Source, String> openPurchases = new EnumMap<>(Source.class);
    List<Story> stories = new ArrayList<>();
    for (Story story : whole.stories()) {
      Long owner = model.verdict(story, end).userId();
      if (owner == null && story.source() != Source.PDD) {
        if (random.nextBoolean()) {
          openPurchases.remove(story.source());
        }
        stories.add(
            story.withBuyerNumber(
                openPurchases.computeIfAbsent(story.source(), source -> story.buyerNumber())));
      } else if (owner == null || !quiet.contains(owner) || random.nextInt(QUIET_SHARE) == 0) {
        stories.add(story);
      }
    }
    sale = new Sale(whole.setup(), stories);
    waves = Lists.partition(stories, (int) (WAVE_SECONDS * rate / EVENTS_PER_ORDER));
  }

  int seed() {
    return seed;
  }

  Sale sale() {
    return sale;
  }

  /** No order of the sale is created later. */
  Instant end() {
    return end;
  }

  /** From then on, time alone moves no money for days. */
  Instant holdsEnd() {
    return end.plus(LONGEST_SHORT_HOLD);
  }

  List<Long> users() {
    return sale.setup().users();
  }

  /** The users with the lowest ids. */
  List<Long> watchedUsers() {
    return users().subList(0, WATCHED_USERS);
  }

  List<List<Story>> waves() {
    return waves;
  }

  /** For orders beside the sale's. No rule with a long hold matches it. */
  Setup.Product nativeProduct() {
    return sale.setup().catalogue().stream()
        .filter(product -> product.source() == Source.NATIVE)
        .findFirst()
        .orElseThrow();
  }

  /** Before any claim. */
  @Nullable Long owner(Story story) {
    return model.verdict(story, end).userId();
  }

  /** The wave's payloads, and its share of the late bindings. */
  List<Step> steps(int wave) {
    List<Setup.Binding> bindings =
        sale.setup().bindings().stream()
            .filter(binding -> Math.floorMod(binding.tag().hashCode(), waves.size()) == wave)
            .toList();
    return new Sale(only(bindings), waves.get(wave)).steps(31L * seed + wave, maxRows);
  }

  static Setup only(List<Setup.Binding> bindings) {
    return new Setup(List.of(), Map.of(), bindings, List.of(), List.of());
  }
}
