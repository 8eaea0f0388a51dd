package io.rebate.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.auth0.jwt.JWT;
import com.auth0.jwt.algorithms.Algorithm;
import io.rebate.cache.Keys;
import io.rebate.core.message.FeedRecord;
import io.rebate.core.message.Invalidation;
import io.rebate.core.message.Invalidation.ProductChange;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Flag;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Snapshot;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.servers.TestServers;
import io.rebate.service.Kafka;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import io.rebate.store.Migrations;
import io.rebate.store.booking.Books;
import io.rebate.store.booking.Transaction;
import io.rebate.writer.CacheWriter;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import redis.clients.jedis.Jedis;

/** Empty books, a cache-writer and two query nodes, on real servers. Every order earns 60%. */
final class Rig implements AutoCloseable {
  static final String APP_KEY = "app-key-of-the-tests";
  static final String INGEST_KEY = "ingest-key-of-the-tests";
  static final Instant MAY = Instant.parse("2024-05-01T00:00:00Z");

  private static final String JWT_SECRET = "the-secret-that-signs-the-tests-tokens";
  static final Algorithm SIGNER = Algorithm.HMAC256(JWT_SECRET);
  private static final AtomicInteger RIGS = new AtomicInteger();

  final Settings settings;
  final Keys keys;
  final Database database;
  final Kafka kafka;
  final Node a;
  final Node b;
  CacheWriter writer;
  private final Books books;
  final Producer<byte[], byte[]> producer;

  /** Takes settings as names and values in turn. */
  Rig(String... overrides) {
    String name = "rig" + RIGS.incrementAndGet();
    Map<String, String> values = new HashMap<>();
    values.putAll(Map.of("kafka.topic-prefix", name, "redis.prefix", name));
    values.putAll(Map.of("query.port", "0", "writer.port", "0", "query.event-loops", "1"));
    values.putAll(Map.of("app.key", APP_KEY, "ingest.key", INGEST_KEY, "jwt.secret", JWT_SECRET));
    values.putAll(Map.of("admin.key", "admin-key-of-the-tests", "cache.bloom-orders", "100000"));
    // The tests count reads, and a busy machine must not add any.
    values.putAll(Map.of("cache.check-interval", "P1D", "cache.lease-wait", "PT10S"));
    values.put("redis.timeout", "PT10S");
    // Most tests wait for marks, and every consumer for its last fetch as it closes.
    values.putAll(
        Map.of("writer.mark-interval", "PT0.05S", "kafka.client.fetch.max.wait.ms", "100"));
    for (int i = 0; i < overrides.length; i += 2) {
      values.put(overrides[i], overrides[i + 1]);
    }
    values.computeIfAbsent("mysql.url", unset -> TestServers.mysqlUrl());
    values.computeIfAbsent("redis.url", unset -> TestServers.redisUrl());
    values.computeIfAbsent("kafka", unset -> TestServers.kafka());
    settings = Settings.of(values);
    keys = new Keys(name);

    database = new Database(settings.mysql().url(), 2, Duration.ofMinutes(2));
    Migrations.apply(database, rulebook("{'rules':[{'id':'all','shareBps':6000,'hold':'P15D'}]}"));
    books = new Books(database.jdbi());
    kafka = new Kafka(settings.kafka());
    kafka.createTopics(List.of());
    producer = kafka.producer("test");
    writer = CacheWriter.start(settings);
    a = new Node(settings);
    b = new Node(settings);
    awaitQuiet();
  }

  static Rulebook rulebook(String json) {
    return Rulebook.read(json.replace('\'', '"').getBytes(UTF_8));
  }

  static String token(long userId) {
    return JWT.create()
        .withSubject(Long.toString(userId))
        .withExpiresAt(Instant.now().plusSeconds(3600))
        .sign(SIGNER);
  }

  static void eventually(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(40))
        .until(condition);
  }

  /** An order whose rebate, pending, is 60% of 1,000 fen. */
  static Facts paid(String orderId, long userId) {
    return order(new OrderKey("native", orderId), userId, OrderStatus.PAID, MAY);
  }

  /** The same order, past its hold. */
  static Facts settled(String orderId, long userId) {
    return order(new OrderKey("native", orderId), userId, OrderStatus.CONFIRMED, MAY);
  }

  static Facts order(OrderKey key, long userId, OrderStatus status, Instant createdAt) {
    Instant confirmedAt = status == OrderStatus.CONFIRMED ? createdAt : null;
    var item = new Item("8888", "羊毛衫 🐑 \"加厚\" 秋冬新款圆领宽松百搭针织打底衫男女同款", "77", "16");
    return Facts.of(
        key,
        new Snapshot(
            status, Flag.NONE, 20_000, 1000L, createdAt, createdAt, confirmedAt, "P1", item, null),
        new Attribution(userId == 0 ? null : userId, List.of()));
  }

  /** Commits as the jobs do, and tells Kafka without waiting for it. */
  @SuppressWarnings("FutureReturnValueIgnored")
  Invalidation commit(Consumer<Transaction> work) {
    Invalidation change = commitUntold(work);
    producer.send(new ProducerRecord<>(kafka.topics().invalidations(), change.encode()));
    return change;
  }

  /** Commits as a process does that dies before it reaches Kafka. */
  Invalidation commitUntold(Consumer<Transaction> work) {
    var committed =
        books.transact(transaction -> {
          work.accept(transaction);
          return true;
        });
    byte[] invalidation = committed.invalidation();
    return invalidation == null ? null : Invalidation.decode(invalidation);
  }

  /** Books, and returns when both nodes have had the eviction. */
  Invalidation book(Facts... events) {
    Invalidation change = commit(transaction -> transaction.book(List.of(events)));
    awaitMarks();
    return change;
  }

  /** Lists a product at 5% commission, and returns when both nodes have had the eviction. */
  Invalidation price(String itemId, long priceFen, long version) {
    Invalidation change =
        commit(transaction -> {
          transaction
              .sql()
              .execute(
                  "REPLACE INTO products (network, item_id, title, price_fen, commission_bps, version)"
                      + " VALUES ('native', ?, '龙井', ?, 500, ?)",
                  itemId,
                  priceFen,
                  version);
          transaction.changed(new ProductChange("native", itemId, version));
        });
    awaitMarks();
    return change;
  }

  /** Changes MySQL behind the caches' back. */
  void execute(String statement, Object... arguments) {
    database.jdbi().useHandle(sql -> sql.execute(statement, arguments));
  }

  List<Node> nodes() {
    return List.of(a, b);
  }

  /** Until both nodes hold a mark that is later than this call. */
  void awaitMarks() {
    long since = System.currentTimeMillis();
    eventually(() -> a.hasMarkAfter(since) && b.hasMarkAfter(since));
  }

  /** Until the caches are in use, and the nodes have read what they read at their start. */
  void awaitQuiet() {
    eventually(() -> Node.metric(writer.port(), "rebate_writer_redis_primaries") > 0);
    awaitMarks();
    for (Node node : nodes()) {
      eventually(() -> node.get("/health/ready").status() == 200);
      eventually(() -> node.metric("rebate_cache_bloom_pass_ratio") < 1);
    }
  }

  /** Evicts on both nodes and leaves Redis as it is, as when a local lifetime ends. */
  void evictLocally(Invalidation change) throws Exception {
    String topic = kafka.topics().evictions();
    producer.send(new ProducerRecord<>(topic, FeedRecord.EVICTION.key(), change.encode())).get();
    awaitMarks();
  }

  /** The sum over both nodes. */
  double metric(String nameAndLabels) {
    return a.metric(nameAndLabels) + b.metric(nameAndLabels);
  }

  Jedis redis() {
    return new Jedis(URI.create(settings.redis().url()));
  }

  @Override
  public void close() {
    // Each waits for its consumer's last fetch, so they do it side by side.
    Stream.<Runnable>of(a::close, b::close, writer::close)
        .map(part -> CompletableFuture.runAsync(part, task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    producer.close(Duration.ZERO);
    database.close();
  }
}
