package io.rebate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.cli.sale.Sale;
import io.rebate.e2e.model.Model;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a sale reaches the reader and the books, it ends as the model says. */
class BookingPropertyTest {
  @AutoClose private static final SaleBooks books = new SaleBooks();

  @ParameterizedTest(name = "seed {0}, {1} at a time")
  @CsvSource({"1, 1", "2, 1", "3, 4", "4, 4", "5, 8"})
  void anyOrderOfEventsEndsAsTheModelSays(int seed, int threads) throws Exception {
    // The short holds are over by now, so no settlement job is needed.
    Sale sale = Sale.generate(seed, 600, Instant.now().minus(Duration.ofHours(1)));
    books.prepare(sale.setup());

    books.play(sale.steps(seed), threads);
    assertAsModel(sale, "seed " + seed);

    long entries = books.cleanAudit().entries();
    books.play(sale.steps(-seed), threads);
    assertAsModel(sale, "seed " + seed + ", played again");
    assertThat(books.cleanAudit().entries())
        .as("entries after seed %d was played again", seed)
        .isEqualTo(entries);
  }

  private static void assertAsModel(Sale sale, String what) {
    Model model = new Model(sale.setup());
    Instant now = Instant.now();
    books.assertAs(
        sale.stories(),
        story -> model.verdict(story, now),
        model.balances(sale.stories(), now),
        what);
  }
}
