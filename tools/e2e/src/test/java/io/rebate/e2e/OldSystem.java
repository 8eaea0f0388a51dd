package io.rebate.e2e;

import static java.util.Objects.requireNonNullElse;

import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Setup;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.Story.Report;
import io.rebate.core.Json;
import io.rebate.e2e.model.History;
import io.rebate.e2e.model.Model;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Exports a sale as a system might that has run it so far, on terms of its own and not quite right.
 */
final class OldSystem {
  private static final Setup.Rule TERMS =
      new Setup.Rule("old", Map.of(), 5500, 900L, Duration.ofSeconds(1));

  private OldSystem() {}

  /** Every fifth order is left out. The history is told of all that is exported. */
  static List<byte[]> export(Sale soFar, History history, Random random) {
    Setup setup = soFar.setup();
    List<Object> lines = new ArrayList<>();
    setup
        .levels()
        .forEach(
            (user, level) -> lines.add(Map.of("type", "user", "userId", user, "level", level)));
    for (Setup.Binding binding : setup.bindings()) {
      Instant from = requireNonNullElse(binding.from(), Instant.EPOCH);
      lines.add(
          Map.of(
              "type",
              "binding",
              "network",
              binding.source().network(),
              "tag",
              binding.tag(),
              "userId",
              binding.userId(),
              "from",
              from));
    }
    for (long user : setup.users()) {
      long fen = random.nextLong(-1000, 50_000);
      lines.add(Map.of("type", "balance", "userId", user, "availableFen", fen));
      history.give(user, fen);
    }
    Model model = new Model(setup);
    for (Story story : soFar.stories()) {
      Long user = story.reports().isEmpty() ? null : model.verdict(story, Instant.now()).userId();
      if (user != null && random.nextInt(5) > 0) {
        long credited = random.nextBoolean() ? 0 : random.nextLong(900);
        lines.add(order(story, user, credited));
        history.imported(story, user, TERMS, credited);
      }
    }
    Collections.shuffle(lines, random);
    return lines.stream().map(Json::bytes).toList();
  }

  /** Its first snapshot, which the replay must overtake. */
  private static Object order(Story story, long user, long creditedFen) {
    Report report = Collections.min(story.reports(), Comparator.comparing(Report::at));
    Map<String, Object> line = new HashMap<>();
    line.putAll(
        Map.of(
            "type",
            "order",
            "network",
            story.source().network(),
            "orderId",
            story.orderId(),
            "userId",
            user,
            "creditedFen",
            creditedFen));
    line.put(
        "terms",
        Map.of(
            "ruleId",
            TERMS.id(),
            "shareBps",
            TERMS.shareBps(),
            "capFen",
            TERMS.capFen(),
            "hold",
            TERMS.hold()));
    line.putAll(
        Map.of(
            "status",
            report.stage(),
            "disputed",
            report.flagged(),
            "paidFen",
            report.paidFen(),
            "itemId",
            story.product().id()));
    line.putAll(
        Map.of(
            "createdAt", story.createdAt(), "modifiedAt", report.at(), "channel", story.channel()));
    if (story.described()) {
      line.putAll(
          Map.of("shopId", story.product().shopId(), "categoryId", story.product().categoryId()));
    }
    line.put("commissionFen", report.commissionFen());
    line.put("confirmedAt", report.confirmedAt());
    return line;
  }
}
