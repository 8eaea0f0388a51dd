package io.rebate.core.imports;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.rebate.core.Check;
import io.rebate.core.InvalidJson;
import io.rebate.core.Json;
import io.rebate.core.Limits;
import io.rebate.core.format.Format;
import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.money.Owner;
import io.rebate.core.money.Terms;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Flag;
import io.rebate.core.order.Snapshot;
import io.rebate.core.rulebook.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the lines of an import. An unknown field is refused: a misspelt one could cost money. */
public final class LineReader {
  private static final int MAX_BYTES = 64 * 1024;
  private static final String IMPORTED_RULE = "imported";

  /** An order's line is a native row, with these. */
  private static final List<String> BESIDE_THE_ROW =
      List.of("network", "terms", "creditedFen", "refunds");

  private static final List<String> ORDER_FIELDS =
      List.of(
          "orderId",
          "parentId",
          "status",
          "disputed",
          "paidFen",
          "commissionFen",
          "createdAt",
          "modifiedAt",
          "confirmedAt",
          "itemId",
          "title",
          "shopId",
          "categoryId",
          "channel",
          "userId",
          "tag");
  private static final List<String> REFUND_FIELDS =
      List.of("refundId", "status", "commissionFen", "modifiedAt");

  private final Networks networks;

  record Beside(
      String network,
      @Nullable OldTerms terms,
      @Nullable Long creditedFen,
      @Nullable List<ObjectNode> refunds) {
    Beside {
      Check.text("network", network);
    }
  }

  record OldTerms(@Nullable String ruleId, Integer shareBps, @Nullable Long capFen, Duration hold) {
    OldTerms {
      var _ = terms(ruleId, shareBps, capFen, hold);
    }

    static Terms terms(
        @Nullable String id, Integer shareBps, @Nullable Long capFen, Duration hold) {
      return new Rule(requireNonNullElse(id, IMPORTED_RULE), null, shareBps, capFen, hold).terms(0);
    }
  }

  public LineReader(Networks networks) {
    this.networks = networks;
  }

  /**
   * Reads one line.
   *
   * @throws IllegalArgumentException with the field and the cause
   */
  public Line read(byte[] json, Instant now) {
    checkArgument(json.length <= MAX_BYTES, "the line is over %s bytes", MAX_BYTES);
    ObjectNode fields = Json.read(json, ObjectNode.class);
    JsonNode type = fields.remove("type");
    return switch (type == null ? "" : type.asString("").strip().toLowerCase(Locale.ROOT)) {
      case "user" -> as(Line.User.class, fields);
      case "binding" -> binding(fields);
      case "balance" -> as(Line.Opening.class, fields);
      case "withdrawal" -> withdrawal(fields, now);
      case "order" -> order(json, fields, now);
      default -> throw new InvalidJson("type must be user, binding, balance, withdrawal or order");
    };
  }

  private Line binding(ObjectNode fields) {
    Line.Tag binding = as(Line.Tag.class, fields);
    network(binding.network());
    return binding;
  }

  private static Line withdrawal(ObjectNode fields, Instant now) {
    Line.OpenWithdrawal withdrawal = as(Line.OpenWithdrawal.class, fields);
    Instant at = requireNonNullElse(withdrawal.requestedAt(), now);
    checkArgument(
        at.isAfter(Instant.EPOCH) && !at.isAfter(now), "requestedAt must be from 1970 to now");
    return withdrawal;
  }

  private Line order(byte[] json, ObjectNode fields, Instant now) {
    ObjectNode extra = fields.objectNode();
    BESIDE_THE_ROW.stream()
        .filter(fields::has)
        .forEach(name -> extra.set(name, fields.remove(name)));
    checkNames("", fields, ORDER_FIELDS, BESIDE_THE_ROW);
    Beside beside = as(Beside.class, extra);
    Network network = network(beside.network());
    Facts facts = withFlagOf(network.format(), row(network, "", json, now));
    List<ObjectNode> refunds = requireNonNullElse(beside.refunds(), List.of());
    for (int i = 0; i < refunds.size(); i++) {
      String place = "refunds[" + i + "]: ";
      ObjectNode refund = refunds.get(i);
      checkArgument(
          refund != null && refund.hasNonNull("refundId"), "%srefundId is missing", place);
      checkNames(place, refund, REFUND_FIELDS, List.of());
      refund.put("orderId", facts.key().orderId());
      facts = facts.merge(row(network, place, Json.bytes(refund), now));
    }
    return owned(facts, beside);
  }

  private static Line owned(Facts facts, Beside beside) {
    Long userId = facts.attribution().userId();
    OldTerms old = beside.terms();
    Long credited = beside.creditedFen();
    if (userId == null) {
      checkArgument(
          old == null && (credited == null || credited == 0),
          "terms and creditedFen need a userId");
      return new Line.OldOrder(facts, null, 0);
    }
    if (old == null || credited == null) {
      throw new InvalidJson("an order with a userId needs terms, and creditedFen even if it is 0");
    }
    Check.range("creditedFen", credited, 0, Limits.MAX_FEN);
    List<String> tags = facts.attribution().tags();
    Terms terms = OldTerms.terms(old.ruleId(), old.shareBps(), old.capFen(), old.hold());
    return new Line.OldOrder(
        facts, new Owner(userId, tags.isEmpty() ? null : tags.get(0), terms), credited);
  }

  private static Facts row(Network network, String place, byte[] json, Instant now) {
    try {
      Row row = new Network(network.name(), Format.NATIVE).read(json, now).rows().get(0);
      if (row instanceof Row.Refused refused) {
        throw new InvalidJson(place + refused.reason());
      }
      return ((Row.Accepted) row).facts();
    } catch (PayloadException e) {
      throw new InvalidJson(place + e.getMessage());
    }
  }

  /** Taobao's flag never falls, so its refunds must be able to end an imported dispute too. */
  private static Facts withFlagOf(Format format, Facts facts) {
    Snapshot s = requireNonNull(facts.snapshot());
    if (format != Format.TAOBAO || s.flag() == Flag.NONE) {
      return facts;
    }
    Snapshot stuck =
        new Snapshot(
            s.status(),
            Flag.STUCK,
            s.paidFen(),
            s.commissionFen(),
            s.createdAt(),
            s.modifiedAt(),
            s.confirmedAt(),
            s.buyerNumber(),
            s.item(),
            s.channel());
    return Facts.of(facts.key(), stuck, facts.attribution());
  }

  private static void checkNames(
      String place, ObjectNode fields, List<String> known, List<String> others) {
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      checkArgument(
          known.contains(field.getKey()),
          "%s%s: is not one of %s",
          place,
          field.getKey(),
          Iterables.concat(known, others));
    }
  }

  private Network network(String name) {
    return networks
        .find(name)
        .orElseThrow(() -> new InvalidJson("network is not one of " + networks.names()));
  }

  private static <T> T as(Class<T> type, ObjectNode fields) {
    return Json.read(Json.bytes(withWholeNumbers(fields)), type);
  }

  /**
   * An export that went through a data frame has 220.0 for 220. A long id would have lost digits.
   */
  private static ObjectNode withWholeNumbers(ObjectNode fields) {
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      JsonNode value = field.getValue();
      if (value instanceof ObjectNode inner) {
        withWholeNumbers(inner);
      } else if (value.isDouble()
          && value.canConvertToExactIntegral()
          && Math.abs(value.doubleValue()) <= Limits.MAX_FEN) {
        field.setValue(fields.numberNode(value.longValue()));
      }
    }
    return fields;
  }
}
