package io.rebate.query;

import static io.rebate.query.Rig.APP_KEY;
import static io.rebate.query.Rig.eventually;
import static io.rebate.query.Rig.paid;
import static io.rebate.query.Rig.settled;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.query.Node.Reply;
import io.rebate.servers.KafkaServer;
import io.rebate.servers.MySqlServer;
import io.rebate.servers.RedisServer;
import io.rebate.servers.TestServers;
import io.rebate.writer.CacheWriter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** Each server fails in turn. {@link Traffic} judges the answers, the load, and the recovery. */
class FaultTest {
  private static RedisServer redis;
  private static KafkaServer kafka;
  private static MySqlServer mysql;
  private static Rig rig;

  @BeforeAll
  static void start() {
    redis = TestServers.newRedis();
    kafka = TestServers.sharedKafka();
    mysql = TestServers.sharedMySql();
    rig =
        new Rig(
            "redis.url",
            redis.url(),
            "kafka",
            kafka.address(),
            "mysql.url",
            mysql.schema("faults"),
            "query.mysql-url",
            mysql.grant("faults", "reader", "only-selects", "SELECT"),
            "query.mysql-reads-per-second",
            "200",
            "query.mysql-reads-per-key-per-second",
            "20",
            "query.mysql-timeout",
            "PT1S",
            "redis.timeout",
            "PT0.5S",
            "cache.lease-wait",
            "PT0.5S",
            "cache.account-local",
            "PT1M");
  }

  @AfterAll
  static void stop() {
    rig.close();
    redis.kill();
  }

  @BeforeEach
  void settle() {
    rig.awaitQuiet();
  }

  @Test
  void withRedisFrozenTheLocalTierComesBackWithoutIt() {
    try (var traffic = new Traffic(rig)) {
      redis.freeze();
      traffic.outlastThePromise();
      eventually(() -> Node.metric(rig.writer.port(), "rebate_writer_redis_primaries") == 0);
      rig.book(paid("A1", 1));
      eventually(() -> isCurrentLocalHit(rig.a.get("/v1/users/1/balance")));
      redis.resume();
    }
  }

  @Test
  void redisIsKilled() {
    try (var traffic = new Traffic(rig)) {
      redis.kill();
      traffic.outlastThePromise();
      redis.start();
    }
  }

  @Test
  void whatAnOldDumpBringsBackIsNeverServed() {
    rig.book(paid("C1", 3));
    try (Jedis admin = redis.connect()) {
      eventually(() -> rig.a.get("/v1/users/3/balance").status() == 200);
      eventually(() -> "1".equals(admin.hget(rig.keys.balance(3), "version")));
      admin.save();
    }
    rig.book(settled("C1", 3));

    redis.kill();
    redis.start();

    try (Jedis admin = redis.connect()) {
      assertThat(admin.hget(rig.keys.balance(3), "version")).isEqualTo("1");
      eventually(() -> {
        for (Node node : rig.nodes()) {
          Reply reply = node.get("/v1/users/3/balance");
          assertThat(reply.status() == 503 || reply.isStale() || reply.number("version") == 2)
              .isTrue();
        }
        return "2".equals(admin.hget(rig.keys.balance(3), "version"));
      });
    }
  }

  @Test
  void flushedScriptsAreSentAgain() {
    try (var traffic = new Traffic(rig);
        Jedis admin = redis.connect()) {
      double failures = rig.metric("rebate_cache_redis_failures_total");
      admin.scriptFlush();
      eventually(() -> admin.info("memory").matches("(?s).*number_of_cached_scripts:[2-9].*"));
      assertThat(rig.metric("rebate_cache_redis_failures_total")).isEqualTo(failures);
    }
  }

  @Test
  void withoutTheWriterReadsGoToMySqlWithinItsLimitsAndQuotesGoOn() {
    rig.price("tea", 10_000, 1);
    eventually(() -> rig.a.get("/v1/products/native/tea/commission").status() == 200);
    try (var traffic = new Traffic(rig)) {
      rig.writer.close();
      traffic.outlastThePromise();

      eventually(() -> traffic.staleAnswers.get() > 0);
      eventually(() -> rig.metric("rebate_mysql_refusals_total{limit=\"rate\"}") > 0);
      assertThat(rig.a.get("/v1/orders/native/unknown").tier()).isNotEqualTo("bloom");
      assertThat(isCurrentLocalHit(rig.a.get("/v1/products/native/tea/commission"))).isTrue();
      assertThat(rig.a.metric("rebate_cache_mark_age_seconds")).isGreaterThan(2);
      rig.writer = CacheWriter.start(rig.settings);
    }
  }

  @Test
  void kafkaIsKilled() {
    try (var traffic = new Traffic(rig)) {
      kafka.kill();
      try {
        traffic.outlastThePromise();
        assertThat(rig.nodes()).noneMatch(Node::trustsItsCache);
      } finally {
        kafka.start();
      }
    }
  }

  @Test
  void withMySqlFrozenAnAnswerIsTheLastKnownOrA503() {
    rig.book(paid("G1", 7));
    eventually(() -> rig.a.get("/v1/users/7/balance").status() == 200);

    mysql.freeze();
    try {
      eventually(() -> !rig.a.trustsItsCache());
      Reply known = rig.a.get("/v1/users/7/balance");
      assertThat(List.of(known.isStale(), known.number("pendingFen"))).containsExactly(true, 600L);
      List<Reply> unknown = new ArrayList<>();
      while (rig.a.metric("rebate_mysql_refusals_total{limit=\"breaker\"}") == 0) {
        Node.flood(
            64, i -> rig.a.askAs(APP_KEY, "/v1/users/" + (700 + i) + "/orders"), unknown::add);
        assertThat(unknown).hasSizeLessThan(1_000);
      }
      assertThat(unknown).allMatch(r -> r.status() == 503 && r.headers().contains("Retry-After"));
    } finally {
      mysql.resume();
    }

    eventually(() -> rig.a.get("/v1/users/700/orders").status() == 200);
  }

  @Test
  void oneKeyCannotUseUpTheNodesAllowance() {
    String reads = "rebate_mysql_reads_total{for=\"balance\"}";
    double before = rig.a.metric(reads);
    long startedAtMillis = System.currentTimeMillis();

    Node.flood(300, i -> rig.a.askAs(APP_KEY, "/v1/users/8/balance?minVersion=9"), reply -> {});

    double seconds = (System.currentTimeMillis() - startedAtMillis) / 1000.0;
    assertThat(rig.a.metric(reads) - before).isLessThanOrEqualTo(20 * (seconds + 1));
    assertThat(rig.a.metric("rebate_mysql_refusals_total{limit=\"key\"}")).isPositive();
  }

  private static boolean isCurrentLocalHit(Reply reply) {
    return "local".equals(reply.tier()) && !reply.isStale();
  }
}
