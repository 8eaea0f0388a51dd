package io.rebate.query;

import static io.rebate.query.Rig.APP_KEY;
import static io.rebate.query.Rig.eventually;
import static io.rebate.query.Rig.paid;
import static io.rebate.query.Rig.settled;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.cache.Entry;
import io.rebate.cache.Keys;
import io.rebate.core.message.Invalidation;
import io.rebate.core.order.OrderKey;
import io.rebate.query.Node.Reply;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Served;
import io.rebate.query.tier.TieredCache;
import io.rebate.query.tier.View;
import io.rebate.query.view.Answer;
import io.rebate.query.view.Balances;
import io.rebate.query.view.Orders;
import io.rebate.query.view.Quotes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** Readers held at the worst moment. No lease or deadline runs out, so only the protocol helps. */
class RaceTest {
  private static Rig rig;
  private static TieredCache cacheOfA;

  /** A view whose loads stop after they have read MySQL, until they are let go. */
  private static final class Paused<T> implements View<T> {
    final CompletableFuture<Void> hasRead = new CompletableFuture<>();
    final CompletableFuture<Void> mayGoOn = new CompletableFuture<>();
    final AtomicInteger loads = new AtomicInteger();
    private final View<T> view;

    Paused(View<T> view) {
      this.view = view;
    }

    @Override
    public Entry load(Handle sql) {
      Entry entry = view.load(sql);
      loads.incrementAndGet();
      hasRead.complete(null);
      mayGoOn.join();
      return entry;
    }

    @Override
    public Kind kind() {
      return view.kind();
    }

    @Override
    public String key() {
      return view.key();
    }

    @Override
    public String redisKey() {
      return view.redisKey();
    }

    @Override
    public T open(Entry entry) {
      return view.open(entry);
    }
  }

  @BeforeAll
  static void start() {
    rig = new Rig("cache.lease", "PT2M", "query.mysql-timeout", "PT2M");
    cacheOfA = rig.a.api.node.cache();
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void aReaderPausedAcrossACommitAndBothDeletesFillsNeitherTier() {
    rig.book(paid("A1", 1));
    var slow = new Paused<>(new Balances(cacheOfA, rig.keys).view(1));
    CompletableFuture<Served<Answer>> read = cacheOfA.get(slow);

    overtake(slow, () -> rig.book(settled("A1", 1)));

    assertThat(read.join().version()).isEqualTo(1);
    assertOnBothNodes("/v1/users/1/balance", "availableFen", 600);
  }

  @Test
  void aPausedNotFoundHidesNoOrder() {
    var node = rig.a.api.node;
    var orders = new Orders(cacheOfA, rig.keys, node.filter(), node.freshness());
    var slow = new Paused<>(orders.view(new OrderKey("native", "B1")));
    CompletableFuture<Served<Answer>> read = cacheOfA.get(slow);

    overtake(slow, () -> rig.book(paid("B1", 2)));

    assertThat(read.join().value().isFound()).isFalse();
    assertOnBothNodes("/v1/orders/native/B1", "rebateFen", 600);
  }

  @Test
  void aPausedRefreshBringsNoOldPriceBack() throws Exception {
    Paused<?> refresh = productThatIsDue("C1");
    assertThat(cacheOfA.get(refresh).join().version()).as("served while it reloads").isEqualTo(1);

    overtake(refresh, () -> rig.price("C1", 20_000, 2));

    assertOnBothNodes("/v1/products/native/C1/commission", "priceFen", 20_000);
  }

  @Test
  void aProductThatIsDueIsReloadedOnceWhileBothNodesServeIt() throws Exception {
    Paused<?> refresh = productThatIsDue("D1");
    rig.execute("UPDATE products SET version = 2 WHERE item_id = 'D1'");

    for (Node node : rig.nodes()) {
      assertThat(node.api.node.cache().get(refresh).join().version()).isEqualTo(1);
    }
    refresh.hasRead.join();
    refresh.mayGoOn.complete(null);

    try (Jedis redis = rig.redis()) {
      eventually(() -> "2".equals(redis.hget(refresh.redisKey(), "version")));
      assertThat(redis.ttl(refresh.redisKey())).isBetween(3500L, 3960L);
    }
    assertThat(refresh.loads).hasValue(1);
  }

  @Test
  void aReaderWhoComesAfterTheEvictionDoesNotWaitForThePausedOne() {
    rig.book(paid("E1", 5));
    var slow = new Paused<>(new Balances(cacheOfA, rig.keys).view(5));
    CompletableFuture<Served<Answer>> read = cacheOfA.get(slow);

    overtake(
        slow,
        () -> {
          rig.book(settled("E1", 5));
          assertOnBothNodes("/v1/users/5/balance", "availableFen", 600);
        },
        "2");

    assertThat(read.join().version()).isEqualTo(1);
    assertOnBothNodes("/v1/users/5/balance", "availableFen", 600);
  }

  @Test
  void tenThousandReadsOfOneExpiredKeyOnTwoNodesMakeOneQuery() throws Exception {
    Invalidation change = rig.book(paid("F1", 6));
    rig.nodes().forEach(node -> node.get("/v1/users/6/balance"));
    try (Jedis redis = rig.redis()) {
      assertThat(redis.pexpireAt(rig.keys.balance(6), 1)).isEqualTo(1);
    }
    rig.evictLocally(change);
    double before = rig.metric("rebate_mysql_reads_total{for=\"balance\"}");

    var slow = new Paused<>(new Balances(cacheOfA, rig.keys).view(6));
    List<CompletableFuture<Served<Answer>>> reads = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      reads.add(rig.nodes().get(i % 2).api.node.cache().get(slow));
    }
    CompletableFuture<Reply> overHttp = rig.b.askAs(APP_KEY, "/v1/users/6/balance");
    slow.hasRead.join();
    assertThat(reads).noneMatch(CompletableFuture::isDone);
    slow.mayGoOn.complete(null);

    assertThat(reads).allMatch(read -> read.join().version() == 1);
    assertThat(overHttp.join().number("pendingFen")).isEqualTo(600);
    assertThat(rig.metric("rebate_mysql_reads_total{for=\"balance\"}") - before).isEqualTo(1);
  }

  @Test
  void anAnswerThatTookLongerThanThePromiseSaysThatItMayBeOld() {
    var slow = new Paused<>(new Balances(cacheOfA, rig.keys).view(7));
    CompletableFuture<Served<Answer>> read = cacheOfA.get(slow);
    slow.hasRead.join();
    CompletableFuture<Reply> waiting = rig.a.askAs(APP_KEY, "/v1/users/7/balance");
    long asked = System.currentTimeMillis();

    eventually(() -> rig.a.hasMarkAfter(asked + 2_500));
    slow.mayGoOn.complete(null);

    assertThat(read.join().version()).isZero();
    assertThat(waiting.join().isStale()).isTrue();
    assertThat(rig.a.get("/v1/users/7/balance").isStale()).isFalse();
  }

  /** At version 1 in Redis, past its logical expiry, and on neither node. */
  private static Paused<?> productThatIsDue(String itemId) throws Exception {
    Invalidation change = rig.price(itemId, 10_000, 1);
    var view = new Quotes(cacheOfA, rig.keys, rig.a.api.node.rules()).view("native", itemId, 3);
    assertThat(view.redisKey()).isEqualTo(Keys.copy(rig.keys.product("native", itemId), 3));
    cacheOfA.get(view).join();
    try (Jedis redis = rig.redis()) {
      eventually(() -> redis.hexists(view.redisKey(), "refreshAt"));
      redis.hset(view.redisKey(), "refreshAt", "1");
    }
    rig.evictLocally(change);
    return new Paused<>(view);
  }

  private static void overtake(Paused<?> reader, Runnable commit) {
    overtake(reader, commit, null);
  }

  /** Commits while the reader is paused, waits for both deletes, and sees its fill refused. */
  private static void overtake(Paused<?> reader, Runnable commit, String versionLeftInRedis) {
    reader.hasRead.join();
    double refused = rig.a.metric("rebate_cache_fills_refused_total");
    commit.run();
    eventually(() ->
        Node.metric(rig.writer.port(), "rebate_writer_second_deletes_total")
            >= Node.metric(rig.writer.port(), "rebate_writer_invalidations_total"));

    reader.mayGoOn.complete(null);

    eventually(() -> rig.a.metric("rebate_cache_fills_refused_total") == refused + 1);
    try (Jedis redis = rig.redis()) {
      assertThat(redis.hget(reader.redisKey(), "version")).isEqualTo(versionLeftInRedis);
    }
  }

  private static void assertOnBothNodes(String path, String field, long value) {
    for (Node node : rig.nodes()) {
      assertThat(node.getAs(path.contains("products") ? Rig.token(3) : APP_KEY, path).number(field))
          .isEqualTo(value);
    }
  }
}
