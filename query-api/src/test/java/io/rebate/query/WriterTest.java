package io.rebate.query;

import static io.rebate.query.Rig.eventually;
import static io.rebate.query.Rig.paid;
import static io.rebate.query.Rig.settled;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.message.Epoch;
import io.rebate.core.message.FeedRecord;
import io.rebate.core.message.Invalidation;
import io.rebate.core.message.Invalidation.AccountChange;
import io.rebate.store.outbox.WriterTerm;
import io.rebate.writer.CacheWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** The cache-writer, as the query nodes see it. */
class WriterTest {
  private static Rig rig;

  @BeforeAll
  static void start() {
    rig = new Rig("writer.second-delete", "PT2S", "cache.account-local", "PT1M");
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void theSecondDeleteCatchesACopyThatWasWrittenWithoutALease() {
    rig.book(paid("A1", 1));
    rig.a.get(balance(1));
    try (Jedis redis = rig.redis()) {
      eventually(() -> redis.hexists(rig.keys.balance(1), "answer"));
      Map<String, String> old = redis.hgetAll(rig.keys.balance(1));
      rig.commit(transaction -> transaction.book(List.of(settled("A1", 1))));
      eventually(() -> !redis.exists(rig.keys.balance(1)));
      redis.hset(rig.keys.balance(1), old);
    }
    rig.b.get(balance(1));

    eventually(
        () -> rig.nodes().stream().allMatch(n -> n.get(balance(1)).number("availableFen") == 600));
    eventually(() -> writerMetric("rebate_writer_second_deletes_total{result=\"found\"}") > 0);
  }

  @Test
  void aStandbyTakesOverFromAFrozenWriterWhichCanThenDoNoHarm() {
    rig.writer.close();
    WriterTerm frozen = WriterTerm.begin(rig.database.jdbi(), Duration.ofSeconds(1)).orElseThrow();
    assertThat(WriterTerm.begin(rig.database.jdbi(), Duration.ofSeconds(1))).isEmpty();
    rig.writer = CacheWriter.start(rig.settings);
    rig.book(paid("B1", 2));
    assertThat(rig.a.get(balance(2)).number("pendingFen")).isEqualTo(600);

    rig.writer.close();
    long row = rig.commitUntold(transaction -> transaction.book(List.of(settled("B1", 2)))).id();
    frozen.remove(List.of(row));
    assertThat(List.of(frozen.renew(), frozen.isLatest(), frozen.record(Epoch.WITHOUT_REDIS)))
        .containsOnly(false);

    rig.writer = CacheWriter.start(rig.settings);
    rig.awaitMarks();
    assertThat(rig.a.get(balance(2)).number("availableFen")).isEqualTo(600);
  }

  @Test
  void aWriterThatFindsItselfReplacedStandsBy() {
    rig.execute("UPDATE cache_writer SET term = term + 1, held_until = held_until + 60000");

    eventually(() -> writerMetric("rebate_writer_active") == 0);

    rig.execute("UPDATE cache_writer SET held_until = 0");
    rig.awaitMarks();
  }

  @Test
  void aBacklogOfSeveralPagesIsAppliedAndRemovedBeforeTheNextMark() {
    rig.book(paid("D1", 4));
    rig.a.get(balance(4));
    rig.writer.close();
    rig.execute("UPDATE accounts SET pending_fen = 7, version = 2 WHERE user_id = 4");
    rig.database
        .jdbi()
        .useTransaction(sql -> {
          for (long id = 1; id <= 1_100; id++) {
            var account = new AccountChange(1_104 - id, 2, List.of(), false, false);
            var change = new Invalidation(id, List.of(account), List.of(), List.of(), 0);
            sql.execute("INSERT INTO outbox VALUES (?, 0, ?)", id, change.encode());
          }
        });

    rig.writer = CacheWriter.start(rig.settings);
    rig.awaitMarks();

    assertThat(rig.a.get(balance(4)).number("pendingFen")).isEqualTo(7);
    assertThat(outboxRows()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"null", "{'id':-1}", "{'id':-2,'accounts':[null],'orders':[],'products':[]}"})
  void aRowThatIsJsonButNoInvalidationIsPassed(String json) throws Exception {
    byte[] garbage = json.replace('\'', '"').getBytes(UTF_8);
    rig.execute("INSERT INTO outbox VALUES (2, 0, ?)", (Object) garbage);
    rig.producer.send(new ProducerRecord<>(rig.kafka.topics().invalidations(), garbage)).get();

    rig.awaitQuiet();

    assertThat(outboxRows()).isZero();
  }

  @Test
  void garbageOnTheEvictionsTopicCostsOnlyWhatANodeHolds() throws Exception {
    rig.book(paid("F1", 6));
    byte[] noise = new byte[7_000_000];
    new Random(6).nextBytes(noise);
    byte[] noEpoch = ("{\"atMillis\":" + System.currentTimeMillis() + "}").getBytes(UTF_8);
    byte[] mark = FeedRecord.MARK.key();
    byte[] eviction = FeedRecord.EVICTION.key();
    byte[][][] keysAndValues = {
      {null, null}, {mark, noEpoch}, {eviction, noise}, {eviction, {'{', '}'}}
    };

    for (byte[][] record : keysAndValues) {
      double starts = rig.metric("rebate_cache_feed_starts_total");
      rig.producer
          .send(new ProducerRecord<>(rig.kafka.topics().evictions(), 0, 0L, record[0], record[1]))
          .get();

      eventually(() -> rig.metric("rebate_cache_feed_starts_total") >= starts + 2);
      assertThat(rig.a.get(balance(6)).number("pendingFen")).isEqualTo(600);
    }
    rig.awaitQuiet();
    eventually(() -> rig.a.get(balance(6)).tier().equals("local"));
  }

  @Test
  void garbageStopsNothingAndAnUnreadableRowDropsBothTiers() throws Exception {
    rig.book(paid("E1", 5));
    rig.a.get(balance(5));
    for (byte[] garbage : new byte[][] {null, {}, {-1, 0}, "[1]".getBytes(UTF_8)}) {
      rig.producer.send(new ProducerRecord<>(rig.kafka.topics().invalidations(), garbage)).get();
    }
    rig.awaitMarks();
    assertThat(rig.a.get(balance(5)).tier()).isEqualTo("local");

    rig.execute("UPDATE accounts SET pending_fen = 7, version = 2 WHERE user_id = 5");
    rig.execute("INSERT INTO outbox VALUES (1, 0, 'not JSON')");
    rig.awaitQuiet();

    assertThat(rig.a.get(balance(5)).number("pendingFen")).isEqualTo(7);
    assertThat(outboxRows()).isZero();
  }

  private static long outboxRows() {
    return rig.database
        .jdbi()
        .withHandle(sql -> sql.select("SELECT COUNT(*) FROM outbox").mapTo(long.class).one());
  }

  private static double writerMetric(String name) {
    return Node.metric(rig.writer.port(), name);
  }

  private static String balance(long userId) {
    return "/v1/users/" + userId + "/balance";
  }
}
