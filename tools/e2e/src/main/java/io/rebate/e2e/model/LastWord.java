package io.rebate.e2e.model;

import io.rebate.cli.sale.Story.Outcome;
import io.rebate.cli.sale.Story.Refund;
import io.rebate.cli.sale.Story.Report;
import io.rebate.cli.sale.Story.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Which of the things that a network said stands. Each test strikes out all but its best. */
final class LastWord {
  private static final List<Stage> STAGES =
      List.of(Stage.UNPAID, Stage.PAID, Stage.RECEIVED, Stage.CONFIRMED, Stage.INVALID);
  private static final List<Outcome> OUTCOMES =
      List.of(Outcome.OPEN, Outcome.FAILED, Outcome.SUCCEEDED);

  private static final List<ToLongFunction<Report>> REPORT_TESTS =
      List.of(
          report -> report.at().toEpochMilli(),
          report -> STAGES.indexOf(report.stage()),
          report -> report.flagged() ? 1 : 0,
          report -> report.commissionFen() == null ? Long.MIN_VALUE : -report.commissionFen(),
          report -> -report.paidFen(),
          report -> report.confirmedAt() == null ? 0 : report.confirmedAt().toEpochMilli());
  private static final List<ToLongFunction<Refund>> REFUND_TESTS =
      List.of(
          refund -> refund.at().toEpochMilli(),
          refund -> OUTCOMES.indexOf(refund.outcome()),
          Refund::commissionFen);

  private LastWord() {}

  static Report of(List<Report> reports) {
    return survivor(reports, REPORT_TESTS);
  }

  static List<Refund> ofEach(List<Refund> refunds) {
    return refunds.stream().collect(Collectors.groupingBy(Refund::id)).values().stream()
        .map(versions -> survivor(versions, REFUND_TESTS))
        .toList();
  }

  private static <T> T survivor(List<T> candidates, List<ToLongFunction<T>> tests) {
    List<T> left = new ArrayList<>(candidates);
    for (ToLongFunction<T> test : tests) {
      long best = left.stream().mapToLong(test).max().orElseThrow();
      left.removeIf(candidate -> test.applyAsLong(candidate) < best);
    }
    return left.getFirst();
  }
}
