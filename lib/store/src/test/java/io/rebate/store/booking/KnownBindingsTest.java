package io.rebate.store.booking;

import static io.rebate.store.Events.NETWORK;
import static io.rebate.store.Events.day;
import static io.rebate.store.Events.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.money.Order;
import io.rebate.core.money.Owner;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.store.TestBooks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Each test has its own tags and orders. */
class KnownBindingsTest {
  private static final TestBooks books = new TestBooks();

  private final KnownBindings known = new KnownBindings();

  @AfterAll
  static void close() {
    books.close();
  }

  @Test
  void decidesAsALookUpWouldWhateverIsDoneToTheBindings() {
    Random random = new Random(11);
    int owned = 0;
    for (int step = 0; step < 300; step++) {
      String pair = "special:" + step / 30 + "-";
      String tag = random.nextInt(4) == 0 ? Attribution.claimTag(pair) : pair + random.nextInt(2);
      int user = 1 + random.nextInt(2);
      switch (random.nextInt(5)) {
        case 0 -> books.books.transact(t -> Bindings.unbind(t, NETWORK, tag));
        case 1 -> move(tag, user, 3 - user);
        case 2 -> books.bind(tag, user, null);
        default -> books.bind(tag, user, day(random.nextInt(3)));
      }
      List<Order> orders = new ArrayList<>();
      for (Instant at : List.of(day(0), day(1), day(2), Instant.now().plusSeconds(60))) {
        Facts tagged = order("a" + at).tagged(tag).createdAt(at).facts();
        Facts both = order("b" + at).tagged(pair + 0, pair + 1).partOf(pair).createdAt(at).facts();
        Facts named = order("c" + at).tagged(tag).createdAt(at).facts();
        Facts untagged = order("d" + at).partOf(pair).createdAt(at).facts();
        for (Facts facts :
            List.of(
                tagged, both, untagged, named.merge(order("c" + at).of(9).createdAt(at).facts()))) {
          orders.add(Order.unknown(facts.key()).with(facts));
        }
      }
      var lookedUp = books.jdbi.withHandle(sql -> Bindings.holders(sql, orders));
      var remembered = books.jdbi.withHandle(sql -> known.holders(sql, orders));
      assertThat(remembered).as("step %s", step).isEqualTo(lookedUp);
      owned += lookedUp.size() - 4;
    }
    assertThat(owned).as("orders that a tag decided").isGreaterThan(1000);
  }

  @Test
  void looksUpNoBindingThatItKnows() {
    books.bind("kept", 1, null);
    assertThat(ownerOf("k1", "kept")).isEqualTo(1);

    books.execute("DELETE FROM bindings WHERE tag = 'kept'");

    assertThat(ownerOf("k2", "kept")).isEqualTo(1);
  }

  @Test
  void forgetsAllAfterMoreChangesThanItReads() {
    books.bind("buried", 1, null);
    assertThat(ownerOf("b1", "buried")).isEqualTo(1);

    move("buried", 1, 2);
    books.jdbi.useTransaction(sql ->
        IntStream.range(0, KnownBindings.CHANGES_READ)
            .forEach(i -> KnownBindings.changed(sql, NETWORK, "other")));

    assertThat(ownerOf("b2", "buried")).isEqualTo(2);
  }

  @Test
  void forgetsAllWhenMySqlHasLostAChangeThatItSaw() {
    books.bind("rewound", 1, null);
    books.jdbi.useHandle(sql -> KnownBindings.changed(sql, NETWORK, "lost"));
    assertThat(ownerOf("r1", "rewound")).isEqualTo(1);

    books.execute("DELETE FROM binding_changes WHERE tag = 'lost'");
    move("rewound", 1, 2);

    assertThat(ownerOf("r2", "rewound")).isEqualTo(2);
  }

  @Test
  void missesNoneOfManyChangesMadeAtOnce() {
    List<String> tags = IntStream.range(0, 8).mapToObj(i -> "racing" + i).toList();
    tags.forEach(tag -> books.bind(tag, 1, null));
    assertThat(tags).allMatch(tag -> ownerOf("before " + tag, tag) == 1);

    List<CompletableFuture<Void>> moves =
        tags.stream()
            .map(tag ->
                CompletableFuture.runAsync(() -> move(tag, 1, 2), task -> new Thread(task).start()))
            .toList();

    for (int i = 0; i < tags.size(); i++) {
      moves.get(i).join();
      assertThat(ownerOf("after " + i, tags.get(i))).isEqualTo(2);
    }
  }

  private long ownerOf(String orderId, String tag) {
    books.books.book(List.of(), List.of(order(orderId).tagged(tag).facts()), known);
    Owner owner = books.order(orderId).owner();
    return owner == null ? 0 : owner.userId();
  }

  private static void move(String tag, long from, long to) {
    books.books.transact(transaction -> {
      Bindings.move(transaction.sql(), NETWORK, tag, from, to);
      return true;
    });
  }
}
