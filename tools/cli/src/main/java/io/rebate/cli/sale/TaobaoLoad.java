package io.rebate.cli.sale;

import io.rebate.cli.sale.Setup.Binding;
import io.rebate.cli.sale.Setup.Product;
import io.rebate.cli.sale.Setup.Rule;
import io.rebate.cli.sale.Setup.Rulebook;
import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import io.rebate.core.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Full-size Taobao rows of bound users, as many as a benchmark wants. Each is a function of its
 * number alone, so none is kept and any thread may ask for any.
 *
 * @param users their ids are 1 to this
 * @param at when every order reached its stage; it was created within the hour before
 */
public record TaobaoLoad(int users, Stage stage, Instant at) {
  private static final List<Product> PRODUCTS = Market.products(Source.TAOBAO, 0);

  public TaobaoLoad {
    at = at.truncatedTo(ChronoUnit.SECONDS);
  }

  /** One binding for each user, and one rule: 60% after 15 days. */
  public Setup setup() {
    List<Long> ids = LongStream.rangeClosed(1, users).boxed().toList();
    List<Binding> bindings =
        ids.stream()
            .map(id ->
                new Binding(
                    Source.TAOBAO, Source.TAOBAO.personalTag(Market.member(id)), id, null, false))
            .toList();
    Rule rule = new Rule("default", Map.of(), 6_000, null, Duration.ofDays(15));
    return new Setup(
        ids,
        Map.of(),
        bindings,
        List.of(),
        List.of(new Rulebook(Market.EVER, List.of(rule), Map.of())));
  }

  public Story story(int number) {
    SplittableRandom random = new SplittableRandom(number);
    Product product = PRODUCTS.get(random.nextInt(PRODUCTS.size()));
    long paidFen = product.priceFen() + random.nextInt(10_000);
    long commissionFen = paidFen * product.commissionBps() / 10_000;
    Report report =
        new Report(at, stage, false, paidFen, commissionFen, stage == Stage.CONFIRMED ? at : null);
    return new Story(
        Source.TAOBAO,
        Source.TAOBAO.orderId(0, number),
        at.minusSeconds(random.nextInt(3_600)),
        product,
        true,
        "700000000000",
        Market.member(1 + random.nextInt(users)),
        null,
        List.of(report),
        List.of());
  }

  public byte[] row(int number) {
    Story story = story(number);
    return Json.bytes(TaobaoRows.order(story, story.reports().getFirst()));
  }
}
