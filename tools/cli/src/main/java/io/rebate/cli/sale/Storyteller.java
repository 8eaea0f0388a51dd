package io.rebate.cli.sale;

import io.rebate.cli.sale.Setup.Product;
import io.rebate.cli.sale.Story.Outcome;
import io.rebate.cli.sale.Story.Refund;
import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Makes up one order's life. Hard cases are far more common here than in a real sale. */
final class Storyteller {
  /** A member whom no binding names. */
  private static final long STRANGER = 404;

  private final Market market;
  private final Random random;
  private final Source source;
  private final Product product;
  private final List<Report> reports = new ArrayList<>();
  private final List<Refund> refunds = new ArrayList<>();
  private Instant now;
  private Stage stage = Stage.UNPAID;
  private boolean flagged;
  private long paidFen;
  private @Nullable Long commissionFen;
  private @Nullable Instant confirmedAt;

  Storyteller(Market market, Random random) {
    this.market = market;
    this.random = random;
    source = pick(List.of(Source.values()));
    product = pick(Market.products(source, market.seed));
    paidFen = product.priceFen() * random.nextInt(1, 4) - random.nextInt(500);
    commissionFen = source == Source.NATIVE && chance(25) ? null : commission();
    now =
        switch (random.nextInt(10)) {
          case 0 -> market.turn.minusSeconds(random.nextInt(2));
          case 1, 2 -> market.end.minusSeconds(random.nextInt(600));
          default -> market.turn.plusSeconds(random.nextInt(-86_400, 86_400));
        };
  }

  Story tell(int number) {
    Instant createdAt = now;
    String orderId = source.orderId(market.seed, number);
    live();
    long user = pick(market.users);
    // Were the channel's owner in line too, arrival order would decide between the two users.
    String channel =
        !Market.bindsLate(user) && chance(30)
            ? market.ownedChannel
            : pick(List.of(market.liveChannel, market.plainChannel));
    Long member = chance(10) ? null : chance(5) ? STRANGER : Market.member(user);
    Long named = source == Source.NATIVE && chance(50) ? pick(market.users) : null;
    boolean described = source != Source.NATIVE || chance(60);
    return new Story(
        source,
        orderId,
        createdAt,
        product,
        described,
        channel,
        member,
        named,
        List.copyOf(reports),
        List.copyOf(refunds));
  }

  private void live() {
    if (chance(20)) {
      report();
    }
    for (Stage next : List.of(Stage.PAID, Stage.RECEIVED, Stage.CONFIRMED)) {
      if (!reports.isEmpty() && chance(12)) {
        break;
      }
      if (next != Stage.RECEIVED || source != Source.JD) {
        reach(next);
      }
      if (chance(next == Stage.CONFIRMED ? 30 : 5)) {
        afterSale();
      }
    }
    if (chance(8)) {
      reach(Stage.INVALID);
    } else if (chance(15)) {
      contradict();
    }
  }

  private void reach(Stage next) {
    pause();
    stage = next;
    confirmedAt = next == Stage.CONFIRMED ? now : null;
    if (next == Stage.CONFIRMED && chance(50)) {
      commissionFen = commission();
    }
    report();
  }

  private void afterSale() {
    pause();
    flagged |= source != Source.NATIVE || chance(50);
    report();
    if (source.hasRefundEvents()) {
      for (int i = random.nextInt(3); i > 0; i--) {
        refund(Integer.toString(9_000 + refunds.size()));
      }
    }
    if (source != Source.TAOBAO && chance(75)) {
      pause();
      flagged = false;
      if (!source.hasRefundEvents()) {
        commissionFen = commission() * random.nextInt(4) / 3;
      }
      report();
    }
  }

  private void refund(String id) {
    long fen = commission() * random.nextInt(1, 11) / 10;
    refunds.add(new Refund(now, id, Outcome.OPEN, fen));
    for (int i = pick(List.of(0, 1, 1, 1, 2)); i > 0; i--) {
      pause();
      Outcome outcome = chance(70) ? Outcome.SUCCEEDED : Outcome.FAILED;
      refunds.add(new Refund(now, id, outcome, fen + random.nextInt(3)));
    }
  }

  /** The network says something else of the order within the same second. */
  private void contradict() {
    switch (random.nextInt(4)) {
      case 0 -> flagged = !flagged;
      case 1 -> commissionFen = source == Source.NATIVE && chance(50) ? null : commission();
      case 2 -> paidFen += random.nextInt(-99, 100);
      default -> confirmedAt = confirmedAt == null ? null : confirmedAt.minusSeconds(1);
    }
    report();
  }

  private void report() {
    reports.add(new Report(now, stage, flagged, paidFen, commissionFen, confirmedAt));
  }

  /** A quarter of all pauses are too short for the networks' clocks to show. */
  private void pause() {
    Instant later = now.plusSeconds(chance(25) ? 0 : random.nextInt(1, 20_000));
    now = later.isAfter(market.end) ? market.end : later;
  }

  private long commission() {
    return paidFen * (product.commissionBps() + random.nextInt(-50, 50)) / 10_000;
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
