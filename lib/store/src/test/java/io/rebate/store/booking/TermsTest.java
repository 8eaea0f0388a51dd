package io.rebate.store.booking;

import static io.rebate.store.Events.day;
import static io.rebate.store.Events.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.order.Facts;
import io.rebate.core.order.Item;
import io.rebate.store.TestBooks;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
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
            .mapToObj(i -> order("o" + i).of(1).confirmedAt(soon.plusMillis(i % 2)).facts())
            .toList());
    books.book(order("later").of(1).confirmedAt(soon.plusSeconds(3600)));
    await().until(() -> page(null, 100).size() == 25);

    List<DueOrders.Due> due = new ArrayList<>(page(null, 10));
    due.addAll(page(due.get(9), 10));
    due.addAll(page(due.get(19), 10));
    books.books.book(due.stream().map(order -> Facts.none(order.key())).toList());

    assertThat(due).hasSize(25).doesNotHaveDuplicates();
    assertThat(books.balance(1).availableFen()).isEqualTo(25 * 500);
    assertThat(page(null, 100)).isEmpty();
  }

  private List<DueOrders.Due> page(DueOrders.Due after, int limit) {
    return books.jdbi.withHandle(sql -> DueOrders.page(sql, after, limit));
  }

  private static String flat(int shareBps) {
    return "{'rules': [{'id': 'all', 'shareBps': " + shareBps + ", 'hold': 'P1D'}]}";
  }
}
