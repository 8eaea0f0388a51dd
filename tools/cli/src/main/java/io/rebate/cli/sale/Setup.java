package io.rebate.cli.sale;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rebate.core.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the operator and the app tell Rebate, as opposed to the networks.
 *
 * @param users every user that an order can go to
 * @param levels of the users that have one
 * @param rulebooks in the order of their publication
 */
public record Setup(
    List<Long> users,
    Map<Long, String> levels,
    List<Binding> bindings,
    List<Product> catalogue,
    List<Rulebook> rulebooks) {

  /** A {@code late} binding is made while the orders are already arriving. */
  public record Binding(
      Source source, String tag, long userId, @Nullable Instant from, boolean late) {}

  /** Something on sale, whether or not the catalogue has it. */
  public record Product(
      Source source,
      String id,
      String title,
      String shopId,
      String categoryId,
      long priceFen,
      int commissionBps) {}

  /** One version of the rules. */
  public record Rulebook(
      Instant effectiveFrom, List<Rule> rules, Map<String, List<String>> channelGroups) {
    /** As the gateway takes it. */
    public byte[] json() {
      return Json.bytes(this);
    }
  }

  /** {@code match} has the fields and values of the API's document. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Rule(
      String id, Map<String, String> match, int shareBps, @Nullable Long capFen, Duration hold) {}
}
