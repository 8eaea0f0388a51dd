package io.rebate.query;

import static io.rebate.query.Rig.APP_KEY;
import static io.rebate.query.Rig.eventually;
import static io.rebate.query.Rig.paid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.query.Node.Reply;
import io.rebate.query.tier.Source;
import io.rebate.query.view.Quotes;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What gets through to Redis and to MySQL when very many ask. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CrowdTest {
  private static final int ROOM = 4_000;

  private static Rig rig;

  @BeforeAll
  static void start() {
    rig =
        new Rig(
            "cache.mark-max-age",
            "PT1M",
            "cache.bloom-orders",
            "" + ROOM,
            "query.mysql-reads-per-second",
            "100000");
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  @Order(1)
  void aFullFilterLetsFewMadeUpIdsPast() {
    rig.book(orders(0, ROOM));
    long seed = System.nanoTime();
    var random = new Random(seed);
    Multiset<String> answers = HashMultiset.create();

    Node.flood(
        100_000,
        i -> node(i).askAs(APP_KEY, "/v1/orders/native/" + random.nextLong()),
        reply -> answers.add(reply.status() + " " + reply.tier()));

    assertThat(answers.elementSet()).containsOnly("404 bloom", "404 mysql");
    assertThat(answers.count("404 mysql")).as("seed %d", seed).isLessThanOrEqualTo(1_500);
    assertThat(rig.metric("rebate_cache_bloom_capacity")).isEqualTo(2 * ROOM);
  }

  @Test
  @Order(2)
  void noOrderIsHiddenWhileTheFilterIsRebuiltLargerOrAfterAGap() throws Exception {
    int booked = ROOM;
    while (rig.metric("rebate_cache_bloom_capacity") < 4 * ROOM || booked < ROOM + 1_500) {
      rig.book(orders(booked, booked + 300));
      assertAllFound(booked, booked + 300);
      booked += 300;
    }
    assertAllFound(0, booked);

    // An order whose eviction is lost, and then a record that shows that something is wrong.
    rig.execute("UPDATE orders SET order_id = 'lost' WHERE network = 'native' AND order_id = 'O0'");
    double starts = rig.metric("rebate_cache_feed_starts_total");
    rig.producer
        .send(new ProducerRecord<>(rig.kafka.topics().evictions(), "?".getBytes(UTF_8)))
        .get();
    eventually(() -> rig.metric("rebate_cache_feed_starts_total") == starts + 2);
    rig.awaitQuiet();

    assertThat(rig.nodes()).allMatch(node -> node.get("/v1/orders/native/lost").status() == 200);
    assertThat(rig.a.get("/v1/orders/native/O2").tier()).isNotEqualTo("local");
  }

  @Test
  void whatGetsPastTheFilterIsCachedAsNotFound() {
    String path =
        IntStream.range(0, 1_000_000)
            .mapToObj(i -> new OrderKey("native", "ghost" + i))
            .filter(
                key -> rig.nodes().stream().allMatch(n -> n.api.node.filter().mightContain(key)))
            .map(key -> "/v1/orders/native/" + key.orderId())
            .findFirst()
            .orElseThrow();

    assertThat(List.of(rig.a.get(path), rig.a.get(path), rig.b.get(path)))
        .allMatch(reply -> reply.status() == 404)
        .map(Reply::tier)
        .containsExactly("mysql", "local", "redis");
  }

  @Test
  void redisSeesUnderAHundredthOfTheReadsOfAHotProduct() {
    rig.price("hot", 10_000, 1);
    Multiset<Source> quotes = ConcurrentHashMultiset.create();
    Multiset<Integer> lists = HashMultiset.create();

    Node.flood(
        4_000,
        i -> {
          // Past HTTP, since signing and checking 100,000 tokens would be most of the test.
          var node = node(i).api.node;
          var products = new Quotes(node.cache(), rig.keys, node.rules());
          CompletableFuture<?>[] some =
              LongStream.rangeClosed(25L * i + 1, 25L * i + 25)
                  .mapToObj(user -> node.cache().get(products.view("native", "hot", user)))
                  .map(read -> read.thenAccept(served -> quotes.add(served.source())))
                  .toArray(CompletableFuture<?>[]::new);
          return CompletableFuture.allOf(some)
              .thenCompose(done -> node(i).askAs(APP_KEY, "/v1/users/" + (i + 1) + "/orders"));
        },
        reply -> lists.add(reply.status()));

    assertThat(lists.count(200)).isEqualTo(4_000);
    assertThat(quotes).hasSize(100_000);
    assertThat(quotes.count(Source.LOCAL)).isGreaterThan(99_000);
  }

  private static Node node(int request) {
    return rig.nodes().get(request % 2);
  }

  private static Facts[] orders(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> paid("O" + i, i + 1L)).toArray(Facts[]::new);
  }

  private static void assertAllFound(int from, int to) {
    for (Node node : rig.nodes()) {
      assertThat(IntStream.range(from, to))
          .allMatch(i -> node.api.node.filter().mightContain(new OrderKey("native", "O" + i)));
      assertThat(node.get("/v1/orders/native/O" + (to - 1)).status()).isEqualTo(200);
    }
    rig.nodes().forEach(node -> node.get("/v1/orders/native/O2"));
  }
}
