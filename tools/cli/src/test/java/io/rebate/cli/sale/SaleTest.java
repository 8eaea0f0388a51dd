package io.rebate.cli.sale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.order.Facts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SaleTest {
  private static final Instant END = Instant.parse("2026-11-20T04:00:00Z");

  @Test
  void seedDecidesEverything() {
    assertThat(Sale.generate(7, 100, END).steps(1)).isEqualTo(Sale.generate(7, 100, END).steps(1));
    assertThat(Sale.generate(7, 100, END).steps(2))
        .isNotEqualTo(Sale.generate(7, 100, END).steps(1));
  }

  @Test
  void twoSeedsShareNoUserAndNoOrder() {
    Sale one = Sale.generate(1, 500, END);
    Sale other = Sale.generate(2, 500, END);
    assertThat(one.setup().users()).doesNotContainAnyElementsOf(other.setup().users());
    assertThat(Stream.concat(one.stories().stream(), other.stories().stream()).map(Story::orderId))
        .doesNotHaveDuplicates();
  }

  @Test
  void deliversGoodRowsWithRepeatsAndRefundsBeforeTheirOrders() throws PayloadException {
    List<Facts> events = new ArrayList<>();
    for (Step step : Sale.generate(3, 400, END).steps(3)) {
      if (step instanceof Step.Delivery delivery) {
        List<Facts> read = read(delivery.source(), delivery.body().getBytes(UTF_8));
        assertThat(read).hasSize(delivery.rows());
        events.addAll(read);
      }
    }
    assertThat(Set.copyOf(events)).hasSizeLessThan(events.size() * 3 / 4);
    assertThat(
            events.stream()
                .collect(Collectors.toMap(Facts::key, first -> first, (first, later) -> first))
                .values())
        .hasSize(400)
        .anyMatch(first -> first.snapshot() == null);
  }

  @Test
  void loadIsFullSizeRowsOfBoundUsers() throws PayloadException {
    TaobaoLoad load = new TaobaoLoad(50, Story.Stage.PAID, END);
    List<String> bound = load.setup().bindings().stream().map(Setup.Binding::tag).toList();
    for (int i = 0; i < 200; i++) {
      assertThat(load.row(i)).hasSizeBetween(1_500, 1_800).isEqualTo(load.row(i));
      assertThat(read(Source.TAOBAO, load.row(i)).get(0).attribution().tags().get(0)).isIn(bound);
    }
  }

  private static List<Facts> read(Source source, byte[] payload) throws PayloadException {
    List<Row> rows =
        Networks.DEFAULT.find(source.network()).orElseThrow().read(payload, END).rows();
    assertThat(rows).hasOnlyElementsOfType(Row.Accepted.class);
    return rows.stream().map(row -> ((Row.Accepted) row).facts()).toList();
  }
}
