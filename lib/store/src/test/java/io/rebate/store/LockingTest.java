package io.rebate.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rebate.store.sql.Row;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LockingTest {
  @AutoClose private static final TestBooks books = new TestBooks();

  @Test
  void silentTransactionLosesItsLocksAndItsWrites() {
    assertThatThrownBy(() ->
            Locking.inTransaction(
                books.jdbi,
                Duration.ofSeconds(1),
                silent -> {
                  silent.execute("INSERT INTO users (user_id, level) VALUES (7, 'silent')");
                  return CompletableFuture.supplyAsync(() ->
                          books.jdbi.withHandle(rival ->
                              rival.execute(
                                  "INSERT INTO users (user_id, level) VALUES (7, 'rival')")))
                      .join();
                }))
        .isInstanceOf(JdbiException.class);

    List<String> levels =
        books.jdbi.withHandle(sql ->
            sql.select("SELECT level FROM users").map(Row.as(row -> row.text("level"))).list());
    assertThat(levels).containsExactly("rival");
  }

  @Test
  void limitHoldsForEachBookingAndEndsWithIt() {
    books.jdbi.useHandle(sql -> {
      int usual = patience(sql);
      assertThat(books.books.transact(tx -> patience(tx.sql())).result()).isEqualTo(5);
      assertThat(patience(sql)).isEqualTo(usual);

      assertThatThrownBy(() -> books.books.transact(tx -> tx.sql().execute("SELECT nothing")))
          .isInstanceOf(JdbiException.class);
      assertThat(patience(sql)).isEqualTo(usual).isGreaterThan(5);
    });
  }

  @Test
  void slowWorkLiftsTheLimitOnlyWhileItLasts() {
    books.books.transact(tx -> {
      assertThat(Locking.unhurried(tx.sql(), () -> patience(tx.sql()))).isEqualTo(120);
      assertThat(patience(tx.sql())).isEqualTo(5);
      return true;
    });
  }

  private static int patience(Handle sql) {
    return sql.select("SELECT @@wait_timeout").mapTo(int.class).one();
  }
}
