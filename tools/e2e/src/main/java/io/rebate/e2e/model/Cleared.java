package io.rebate.e2e.model;

import io.rebate.cli.sale.Story.Refund;
import io.rebate.cli.sale.Story.Report;
import java.util.List;

/** What an operator had seen of an order when they cleared its dispute. */
record Cleared(List<Report> reports, List<Refund> refunds) {
  static final Cleared NOTHING = new Cleared(List.of(), List.of());

  boolean covers(Report report) {
    return reports.stream().anyMatch(seen -> seen.flagged() && seen.at().equals(report.at()));
  }

  boolean covers(Refund refund) {
    return refunds.contains(refund);
  }
}
