package io.rebate.cli.sale;

import io.rebate.cli.sale.Setup.Product;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The life of one order line: all that its network ever says of it. The simulator has words of its
 * own, so that a model built on them shares nothing with the product.
 *
 * @param buyerNumber what the buyer sees; the lines of one purchase share it
 * @param member the id in the link that the buyer followed, if it was a member's own
 * @param namedUser the user that a native event names outright
 * @param described false if the events give only the item's id, and leave the rest to the catalogue
 */
public record Story(
    Source source,
    String orderId,
    String buyerNumber,
    Instant createdAt,
    Product product,
    boolean described,
    String channel,
    @Nullable Long member,
    @Nullable Long namedUser,
    List<Report> reports,
    List<Refund> refunds) {

  /** The only line of its purchase. */
  public Story(
      Source source,
      String orderId,
      Instant createdAt,
      Product product,
      boolean described,
      String channel,
      @Nullable Long member,
      @Nullable Long namedUser,
      List<Report> reports,
      List<Refund> refunds) {
    this(
        source,
        orderId,
        source.buyerNumber(orderId),
        createdAt,
        product,
        described,
        channel,
        member,
        namedUser,
        reports,
        refunds);
  }

  /** Pinduoduo has no purchases of several lines. */
  public Story withBuyerNumber(String number) {
    return new Story(
        source, orderId, number, createdAt, product, described, channel, member, namedUser, reports,
        refunds);
  }

  public Story withEvents(List<Report> newReports, List<Refund> newRefunds) {
    return new Story(
        source,
        orderId,
        buyerNumber,
        createdAt,
        product,
        described,
        channel,
        member,
        namedUser,
        newReports,
        newRefunds);
  }

  /** The report as one line of JSON, in its network's format. */
  public String row(Report report) {
    return Courier.row(this, report).toString();
  }

  /** How far an order has come. */
  public enum Stage {
    UNPAID,
    PAID,
    RECEIVED,
    CONFIRMED,
    INVALID
  }

  /** How far a refund has come. */
  public enum Outcome {
    OPEN,
    FAILED,
    SUCCEEDED
  }

  /**
   * The order as it stood at one moment.
   *
   * @param commissionFen net of the network's fee; null if the network named none
   */
  public record Report(
      Instant at,
      Stage stage,
      boolean flagged,
      long paidFen,
      @Nullable Long commissionFen,
      @Nullable Instant confirmedAt) {}

  /** One refund as it stood at one moment, with the commission that it takes back. */
  public record Refund(Instant at, String id, Outcome outcome, long commissionFen) {}
}
