package io.rebate.gateway.pull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.format.PayloadException;
import io.rebate.gateway.Gateway;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A sale's backlog is pulled from all three networks while its orders change, rows appear late, and
 * calls are throttled, cut off and left hanging. Gateways are killed on the way.
 */
class SaleTest {
  private static final long SEED = 1111;
  private static final int BACKLOG_SECONDS = 4 * 3600;

  private final Random random = new Random(SEED);
  private final TaobaoStandIn taobao = new TaobaoStandIn();
  private final List<StandIn> networks = List.of(taobao, new PddStandIn(), new JdStandIn());
  private final long start = Book.now() - BACKLOG_SECONDS;

  @Test
  void everyOrderEndsInItsFinalState() throws Exception {
    play(2_000, 1, 25, 20);
  }

  @Test
  @Tag("slow")
  void everyOneOfAHundredThousandOrdersEndsInItsFinalState() throws Exception {
    play(100_000, 3, 100, 200);
  }

  private void play(int orders, int kills, int callsPerSecond, int faultEvery) throws Exception {
    taobao.inSale = true;
    fill(taobao.refunds, orders / 10);
    var changes = new AtomicInteger(2 * orders);
    for (StandIn network : networks) {
      fill(network.orders, orders);
      network.callsPerSecond = callsPerSecond;
      network.faultEvery = faultEvery;
      network.planned.addAll(List.of(StandIn.Fault.values()));
      network.afterPage = (book, page) -> stir(book, page, changes);
    }
    try (var rig = new Rig(networks.toArray(StandIn[]::new)).withTopics().withTables()) {
      rig.downSince(start);
      rig.values.putAll(Map.of("pull.lease", "PT2S", "pull.timeout", "PT0.5S"));
      rig.values.putAll(Map.of("pull.interval", "PT0.5S", "pull.overlap", "PT1S"));
      rig.values.putAll(Map.of("pull.second-pass", "PT2S", "pull.last-pass", "PT5S"));
      for (int kill = 1; kill <= kills; kill++) {
        long killAt = 3L * orders * kill / (kills + 2);
        try (var gateway = new GatewayProcess(rig.values)) {
          gateway.start();
          until(() -> rig.records() >= killAt);
          gateway.kill();
        }
        System.out.printf(
            "killed with %d rows on the topics, %d stale%n", rig.records(), stale(rig));
      }
      networks.forEach(network -> network.orders.add(Book.now(), Book.now()));
      Gateway survivor = rig.startGateway();
      until(() -> stale(rig) < orders / 2);
      changes.set(0);
      networks.forEach(network -> network.callsPerSecond = Integer.MAX_VALUE);
      until(() -> stale(rig) == 0);

      assertThat(rig.refused).isZero();
      assertThat(Rig.status(survivor).get("gaps")).isEmpty();
      for (StandIn network : networks) {
        long changed = network.orders.all().stream().filter(order -> order.stage() > 0).count();
        System.out.printf(
            "%s: %d orders, %d changed, calls %s%n",
            network.name, network.orders.size(), changed, network.events);
        assertThat(changed).isPositive();
        assertThat(network.events).doesNotContain("signature");
      }
      assertThat(networks.stream().flatMap(network -> network.events.elementSet().stream()))
          .contains("throttled", "stalled", "broken", "too long");
      System.out.printf("%d rows on the topics%n", rig.records());
    }
  }

  /** Half of them in the sale's first two minutes. */
  private void fill(Book book, int entries) {
    for (int i = 0; i < entries; i++) {
      long time = start + random.nextInt(i % 2 == 0 ? 120 : BACKLOG_SECONDS);
      book.add(time, time);
    }
  }

  /** Changes rows of the page just sent and rows anywhere, and adds one behind the first pass. */
  private void stir(Book book, List<Book.Entry> page, AtomicInteger changes) {
    for (int i = 0; i < page.size() / 10 && changes.addAndGet(-2) > 0; i++) {
      book.update(page.get(random.nextInt(page.size())).number());
      book.update(random.nextInt(book.size()));
      if (i == 0) {
        book.add(start, Book.now() - random.nextInt(5));
      }
    }
  }

  private int stale(Rig rig) throws PayloadException {
    int stale = rig.staleRefunds(taobao).size();
    for (StandIn network : networks) {
      stale += rig.stale(network).size();
    }
    return stale;
  }

  private static void until(Callable<Boolean> condition) {
    await("seed " + SEED)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(200))
        .atMost(Duration.ofMinutes(3))
        .until(condition);
  }
}
