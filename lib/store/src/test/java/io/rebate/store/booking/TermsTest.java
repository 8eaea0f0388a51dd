package io.rebate.store.booking;

import static io.rebate.store.Events.day;
import static io.rebate.store.Events.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.money.Order;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.rulebook.RuleIndex;
import io.rebate.store.TestBooks;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TermsTest {
  private final TestBooks books = new TestBooks();

  @AfterEach
  void close() {
    assertThat(books.mismatches()).isEmpty();
    books.close();
  }

  @Test
  void termsComeFromTheNewestVersionInForceAtCreationAndThenStay() {
    books.book(order("starter").of(1));
    books.publish(flat(1000), null);
    books.publish(flat(2000), day(20));
    books.publish(flat(3000), day(10));
    books.publish(flat(4000), null);

    books.book(
        order("starter").of(1).confirmed(),
        order("first").of(1).createdAt(day(9)),
        order("backdated").of(1).createdAt(day(25)),
        order("new")
            .of(1)
            .createdAt(Instant.now().plusSeconds(60).truncatedTo(ChronoUnit.SECONDS)));

    assertThat(List.of("starter", "first", "backdated", "new"))
        .map(id -> books.order(id).booked().rebateFen())
        .containsExactly(600L, 100L, 300L, 400L);
    assertThat(books.publish(flat(1), Instant.now().plusSeconds(60)))
        .isInstanceOf(Rulebooks.InTheFuture.class);
  }

  @Test
  void rulesSeeTheUsersLevelAndTheCataloguesShop() {
    books.publish(
        """
        {'rules': [{'id': 'shop', 'match': {'shopId': '9'}, 'shareBps': 9000, 'capFen': 850, 'hold': 'P1D'},
                   {'id': 'vip', 'match': {'level': '金卡'}, 'shareBps': 8000, 'hold': 'P1D'},
                   {'id': 'rest', 'shareBps': 1000, 'hold': 'P1D'}]}
        """,
        null);
    books.execute("INSERT INTO users (user_id, level) VALUES (1, '金卡')");
    books.execute("INSERT INTO products VALUES ('native', 'tea', '龙井', '9', NULL, 100, 100, 1)");

    books.book(
        order("shop").of(1).item(new Item("tea", "茶", null, null)),
        order("vip").of(1),
        order("rest").of(2));

    assertThat(List.of("shop", "vip", "rest"))
        .map(id -> books.order(id).booked().rebateFen())
        .containsExactly(850L, 800L, 100L);
  }

  @Test
  void theSweepNamesEachDueOrderOnceAndBookingReleasesIt() {
    books.publish("{'rules': [{'id': 'all', 'shareBps': 5000, 'hold': 'PT1S'}]}", null);
    Instant soon = Instant.now().plusSeconds(1).truncatedTo(ChronoUnit.MILLIS);
    books.books.book(
        IntStream.range(0, 25)
            .mapToObj(i -> order("o" + i).of(1 + i % 3).confirmedAt(soon.plusMillis(i % 2)).facts())
            .toList());
    books.book(order("later").of(1).confirmedAt(soon.plusSeconds(3600)));
    await().until(() -> page(null, 100).size() == 25);

    List<DueOrders.Due> due = new ArrayList<>(page(null, 10));
    due.addAll(page(due.get(9), 10));
    due.addAll(page(due.get(19), 10));
    books.books.book(due.stream().map(order -> Facts.none(order.key())).toList());

    assertThat(due).hasSize(25).doesNotHaveDuplicates();
    assertThat(List.of(1, 2, 3))
        .map(user -> books.balance(user).availableFen())
        .containsExactly(9 * 500L, 8 * 500L, 8 * 500L);
    assertThat(page(null, 100)).isEmpty();
  }

  @Test
  void aBatchTurnsToEachVersionAtMostTwice() {
    List<Order> orders = new ArrayList<>();
    Map<OrderKey, Bindings.Holder> holders = new HashMap<>();
    for (int i = 0; i < 100; i++) {
      Facts facts = order("o" + i).createdAt(day(i % 5)).facts();
      orders.add(Order.unknown(facts.key()).with(facts));
      holders.put(facts.key(), new Bindings.Holder(1, null));
    }
    List<Long> turns = new ArrayList<>();
    ToLongFunction<Instant> oneEachDay = time -> ChronoUnit.DAYS.between(day(0), time);
    LongFunction<RuleIndex> rules =
        version -> {
          if (turns.isEmpty() || turns.getLast() != version) {
            turns.add(version);
          }
          return new RuleIndex(version, TestBooks.rulebook(flat(1)));
        };

    List<Order> resolved =
        books.jdbi.withHandle(sql -> new Resolver(sql, holders, oneEachDay, rules).resolve(orders));

    assertThat(turns).hasSizeLessThanOrEqualTo(2 * 5);
    assertThat(resolved)
        .map(order -> order.owner().terms().rulebookVersion())
        .isEqualTo(IntStream.range(0, 100).mapToObj(i -> i % 5L).toList());
  }

  @Test
  void requestsThatMeetANewVersionTogetherShareOneIndex() {
    books.publish(flat(1000), null);
    Rulebooks rulebooks = new Rulebooks();
    Phaser together = new Phaser(6);
    Supplier<RuleIndex> request =
        () ->
            books.jdbi.withHandle(sql -> {
              together.arriveAndAwaitAdvance();
              return rulebooks.index(sql, 1);
            });

    List<CompletableFuture<RuleIndex>> indexes =
        IntStream.range(0, 6)
            .mapToObj(i -> CompletableFuture.supplyAsync(request, task -> new Thread(task).start()))
            .toList();

    assertThat(indexes.stream().map(CompletableFuture::join).distinct()).hasSize(1);
  }

  private List<DueOrders.Due> page(DueOrders.Due after, int limit) {
    return books.jdbi.withHandle(sql -> DueOrders.page(sql, after, limit));
  }

  private static String flat(int shareBps) {
    return "{'rules': [{'id': 'all', 'shareBps': " + shareBps + ", 'hold': 'P1D'}]}";
  }
}
