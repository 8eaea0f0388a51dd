package io.rebate.store.read;

import static io.rebate.store.Events.day;
import static io.rebate.store.Events.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.store.Events;
import io.rebate.store.TestBooks;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class NewestOrdersTest {
  private static final int LIMIT = 5;
  private static final TestBooks books = new TestBooks();

  @AfterAll
  static void close() {
    books.close();
  }

  @Test
  void anyUsersTogetherGetWhatEachGetsAlone() {
    long seed = System.nanoTime();
    var random = new Random(seed);
    List<Events> orders = new ArrayList<>();
    int[] counts = {0, 1, LIMIT - 1, LIMIT, LIMIT + 1, 63, 64, 65, 128, 300};
    for (int user = 1; user <= 20; user++) {
      for (int n = counts[(user * 7) % counts.length]; n > 0; n--) {
        orders.add(order(user + "-" + n).of(user).createdAt(day(random.nextInt(12))));
      }
    }
    books.book(orders.toArray(Events[]::new));

    for (int round = 0; round < 60; round++) {
      Set<Long> users =
          random.longs(1 + random.nextInt(8), 1, 21).boxed().collect(Collectors.toSet());
      Map<Long, NewestOrders> read =
          books.jdbi.withHandle(sql -> NewestOrders.of(sql, users, LIMIT));

      assertThat(read).containsOnlyKeys(users);
      read.forEach((user, newest) ->
          assertThat(newest).as("seed %d, %d of %s", seed, user, users).isEqualTo(truth(user)));
    }
  }

  @Test
  void ordersThatLeaveBetweenTheStatementsDoNotCutTheListShort() {
    for (int n = 0; n < 2 * LIMIT; n++) {
      books.book(order("a" + n).of(101).createdAt(day(n)), order("b" + n).of(102));
    }
    Runnable leave =
        () -> {
          books.execute("UPDATE orders SET user_id = 103 WHERE order_id IN ('a8', 'a9')");
          books.execute("UPDATE accounts SET version = version + 1 WHERE user_id = 101");
        };

    Map<Long, NewestOrders> read =
        books.jdbi.withHandle(
            sql -> NewestOrders.of(beforeStatement(3, leave, sql), Set.of(101L, 102L), LIMIT));

    assertThat(read.get(101L).orders())
        .map(ShownOrder::orderId)
        .containsExactly("a7", "a6", "a5", "a4", "a3");
    assertThat(read.get(102L)).isEqualTo(truth(102));
  }

  private static NewestOrders truth(long user) {
    Versioned<ShownOrder> all =
        books.jdbi.withHandle(sql -> OrderRange.all(user).newest(sql, 1000));
    List<ShownOrder> rows = all.rows();
    return new NewestOrders(
        all.version(),
        rows.subList(0, Math.min(LIMIT, rows.size())),
        rows.isEmpty() ? 0 : rows.getLast().createdAt().toEpochMilli());
  }

  private static Handle beforeStatement(int nth, Runnable change, Handle sql) {
    var statements = new AtomicInteger();
    Object connection =
        Proxy.newProxyInstance(
            NewestOrdersTest.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("createStatement")
                  && statements.incrementAndGet() == nth) {
                change.run();
              }
              return method.invoke(sql.getConnection(), arguments);
            });
    return Jdbi.open((Connection) connection);
  }
}
