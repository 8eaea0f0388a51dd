package io.rebate.query;

import static io.rebate.query.Rig.eventually;
import static io.rebate.query.Rig.paid;
import static io.rebate.query.Rig.settled;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.writer.CacheWriter;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The checks that run in the background, and the standby. */
class WatchTest {
  private static Rig rig;

  @BeforeAll
  static void start() {
    rig =
        new Rig(
            "cache.check-interval",
            "PT0.05S",
            "writer.report-interval",
            "PT0.3S",
            "cache.account-local",
            "PT1M");
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void theSampledCheckCountsOnlyAChangeThatTheCacheMissed() {
    rig.book(paid("A1", 1));
    var orders = new AtomicInteger();
    readUntil(
        "rebate_cache_checks_total{result=\"current\"}",
        () -> rig.book(paid("A1-" + orders.incrementAndGet(), 1)));
    assertThat(rig.a.metric("rebate_cache_stale_read_ratio")).isZero();

    rig.execute("UPDATE accounts SET available_fen = 1 WHERE user_id = 1");

    readUntil("rebate_cache_checks_total{result=\"stale\"}", () -> {});
    assertThat(rig.a.metric("rebate_cache_stale_read_ratio")).isPositive();
    assertThat(rig.a.metric("rebate_cache_answers_total{tier=\"local\",view=\"balance\"}"))
        .isPositive();
  }

  @Test
  void theWriterExportsItsReport() {
    rig.book(paid("B1", 2));
    rig.b.get("/v1/orders/native/B1");

    String orders = "rebate_redis_keys{encoding=\"listpack\",kind=\"order:*:detail\"}";
    eventually(() -> Node.metric(rig.writer.port(), orders) == 1);
    eventually(() -> Node.metric(rig.writer.port(), "rebate_redis_biggest_key_bytes") > 300);
  }

  @Test
  void aStandbyTakesOverAndTheCacheStaysWarm() {
    CacheWriter standby = CacheWriter.start(rig.settings);
    rig.book(paid("C1", 3), paid("C2", 4));
    rig.b.get("/v1/users/3/balance");
    rig.b.get("/v1/users/4/balance");
    assertThat(Node.metric(standby.port(), "rebate_writer_active")).isZero();

    rig.writer.close();
    rig.writer = standby;
    rig.book(settled("C2", 4));

    assertThat(rig.b.get("/v1/users/3/balance").tier()).isEqualTo("local");
    assertThat(rig.b.get("/v1/users/4/balance").number("availableFen")).isEqualTo(600);
  }

  private static void readUntil(String counted, Runnable meanwhile) {
    eventually(() -> {
      meanwhile.run();
      rig.a.get("/v1/users/1/balance");
      return rig.a.metric(counted) > 0;
    });
  }
}
