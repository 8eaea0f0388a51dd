package io.rebate.store.booking;

import static io.rebate.store.Events.day;
import static io.rebate.store.Events.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import io.rebate.core.money.Balance;
import io.rebate.core.money.Binding;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.store.Events;
import io.rebate.store.TestBooks;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each test has its own users, tags and orders. */
class OwnersTest {
  private static final TestBooks books = new TestBooks();
  private static final Executor NEW_THREAD = task -> new Thread(task).start();

  @AfterEach
  void theBooksAgree() {
    assertThat(books.mismatches()).isEmpty();
  }

  @AfterAll
  static void close() {
    books.close();
  }

  @Test
  void theFirstTagWhoseBindingCoversTheOrderWins() {
    books.bind("special:1", 1, day(10));
    books.bind("adzone:1", 2, null);

    books.book(
        order("early").tagged("special:1", "adzone:1"),
        order("late").tagged("special:1", "adzone:1").createdAt(day(10)));

    assertThat(books.order("early").owner().userId()).isEqualTo(2);
    assertThat(books.order("late").owner().userId()).isEqualTo(1);
  }

  @Test
  void aLateBindingAdoptsAllItsOrdersInBatches() {
    books.books.book(
        IntStream.range(0, 2100)
            .mapToObj(i -> order("many" + i).tagged("t2").createdAt(day(i % 2)).facts())
            .toList());

    books.bind("t2", 3, day(1));
    books.finishAdoptions();

    assertThat(books.balance(3)).isEqualTo(new Balance(1050 * 600, 0, 0, 0));
    assertThat(books.count("unowned_tags WHERE tag = 't2'")).isEqualTo(1050);
  }

  @Test
  void aBoundBuyersNumberBringsEarlierAndLaterLines() {
    books.book(order("line1").partOf("P"));
    books.bind(Attribution.claimTag("P"), 4, null);
    books.finishAdoptions();
    books.book(order("line2").partOf("P"));

    assertThat(books.balance(4).pendingFen()).isEqualTo(1200);
  }

  @Test
  void anOwnerNamedOnlyByAnOlderEventStillCounts() {
    books.book(order("named").confirmed());
    books.book(order("named").of(5));

    assertThat(books.balance(5).availableFen()).isEqualTo(600);
  }

  @Test
  void theFirstOwnerBookedStands() {
    books.book(order("kept").of(7));
    books.book(order("kept").of(6).confirmed());

    assertThat(books.balance(7).availableFen()).isEqualTo(600);
    assertThat(books.balance(6)).isEqualTo(Balance.ZERO);
  }

  @Test
  void aDeletedBindingKeepsItsPastAndTheNextStartsWhereItEnded() {
    books.bind("t3", 8, null);
    assertThat(books.bind("t3", 9, null)).isInstanceOf(Bindings.Taken.class);
    books.books.transact(t -> Bindings.unbind(t, Events.NETWORK, "t3"));
    assertThat(books.bind("t3", 9, day(0))).isInstanceOf(Bindings.Taken.class);
    Binding next = ((Bindings.Bound) books.bind("t3", 9, null)).binding();

    books.book(
        order("before").tagged("t3").createdAt(next.from().minusMillis(1)),
        order("after").tagged("t3").createdAt(next.from()));

    assertThat(books.order("before").owner().userId()).isEqualTo(8);
    assertThat(books.order("after").owner().userId()).isEqualTo(9);
  }

  @Test
  void ofUsersRacingForATagOneWins() {
    List<CompletableFuture<Bindings.Outcome>> outcomes =
        IntStream.range(20, 28)
            .mapToObj(user ->
                CompletableFuture.supplyAsync(() -> books.bind("t4", user, day(user)), NEW_THREAD))
            .toList();

    assertThat(outcomes.stream().map(CompletableFuture::join))
        .filteredOn(Bindings.Bound.class::isInstance)
        .hasSize(1);
  }

  @Test
  void aBindingMadeWhileItsOrderIsUncommittedFindsIt() {
    CountDownLatch written = new CountDownLatch(1);
    CountDownLatch commit = new CountDownLatch(1);
    List<Facts> events = List.of(order("unseen").tagged("t5").facts());
    CompletableFuture<?> booking =
        CompletableFuture.runAsync(
            () ->
                books.books.transact(transaction -> {
                  transaction.book(events);
                  written.countDown();
                  Uninterruptibles.awaitUninterruptibly(commit);
                  return true;
                }),
            NEW_THREAD);
    Uninterruptibles.awaitUninterruptibly(written);

    books.bind("t5", 10, null);
    CompletableFuture<?> adoption = CompletableFuture.runAsync(books::finishAdoptions, NEW_THREAD);
    await()
        .until(() -> adoption.isDone() || running("SELECT network, order_id FROM unowned_tags%"));
    commit.countDown();
    booking.join();
    adoption.join();

    assertThat(books.balance(10).pendingFen()).isEqualTo(600);
  }

  @Test
  void anOrderThatLookedBeforeItsBindingCameAndWentLooksAgain() {
    List<Facts> events = List.of(order("slow").tagged("t6").facts());
    CompletableFuture<?> booking =
        books.jdbi.inTransaction(sql -> {
          // An uncommitted row under its key stalls the booking after its first look.
          sql.execute("INSERT INTO unowned_tags VALUES ('native', 't6', 'slow')");
          CompletableFuture<?> stalled =
              CompletableFuture.runAsync(() -> books.books.book(events), NEW_THREAD);
          CompletableFuture.runAsync(
                  () -> {
                    await().until(() -> running("INSERT % unowned_tags%"));
                    books.execute("INSERT INTO bindings VALUES ('native', 't6', 0, 0, NULL, 11)");
                  },
                  NEW_THREAD)
              .join();
          sql.execute(
              "DELETE FROM unowned_tags WHERE network = 'native' AND tag = 't6' AND order_id = 'slow'");
          return stalled;
        });
    booking.join();

    assertThat(books.balance(11).pendingFen()).isEqualTo(600);
  }

  private static boolean running(String statement) {
    return books.count("information_schema.processlist WHERE info LIKE '" + statement + "'") > 0;
  }
}
