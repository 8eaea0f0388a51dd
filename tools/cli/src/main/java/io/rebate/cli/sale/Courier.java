package io.rebate.cli.sale;

import io.rebate.cli.sale.Story.Refund;
import io.rebate.cli.sale.Story.Report;
import io.rebate.core.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Delivers a sale as badly as the networks may: in any order, with repeats, in every wrapping. */
final class Courier {
  private final Random random;
  private final int maxRows;
  private final List<Step> steps = new ArrayList<>();

  Courier(Random random, int maxRows) {
    this.random = random;
    this.maxRows = maxRows;
  }

  List<Step> steps(Sale sale) {
    for (Source source : Source.values()) {
      List<ObjectNode> orders = new ArrayList<>();
      List<ObjectNode> refunds = new ArrayList<>();
      for (Story story : sale.stories()) {
        if (story.source() == source) {
          story.reports().forEach(report -> repeat(orders, row(story, report)));
          story.refunds().forEach(refund -> repeat(refunds, row(story, refund)));
        }
      }
      deliver(source, orders);
      deliver(source, refunds);
    }
    sale.setup().bindings().stream()
        .filter(Setup.Binding::late)
        .map(Step.LateBinding::new)
        .forEach(steps::add);
    Collections.shuffle(steps, random);
    return List.copyOf(steps);
  }

  private void repeat(List<ObjectNode> rows, ObjectNode row) {
    do {
      rows.add(row);
    } while (random.nextInt(3) == 0);
  }

  private void deliver(Source source, List<ObjectNode> rows) {
    Collections.shuffle(rows, random);
    for (int from = 0, to; from < rows.size(); from = to) {
      to = Math.min(rows.size(), from + (random.nextInt(4) == 0 ? 1 : random.nextInt(2, maxRows)));
      steps.add(new Step.Delivery(source, to - from, wrap(source, rows.subList(from, to))));
    }
  }

  private String wrap(Source source, List<ObjectNode> rows) {
    if (random.nextInt(3) == 0) {
      return rows.stream().map(ObjectNode::toString).collect(Collectors.joining("\n"));
    }
    JsonNode array = Json.MAPPER.createArrayNode().addAll(rows);
    JsonNode page =
        switch (source) {
          case TAOBAO -> TaobaoRows.page(rows);
          case PDD -> PddRows.page(rows);
          case JD -> JdRows.page(rows);
          case NATIVE -> array;
        };
    return random.nextBoolean() ? page.toString() : array.toPrettyString();
  }

  static ObjectNode row(Story story, Report report) {
    return switch (story.source()) {
      case TAOBAO -> TaobaoRows.order(story, report);
      case PDD -> PddRows.order(story, report);
      case JD -> JdRows.order(story, report);
      case NATIVE -> NativeRows.order(story, report);
    };
  }

  private static ObjectNode row(Story story, Refund refund) {
    return story.source() == Source.TAOBAO
        ? TaobaoRows.refund(story, refund)
        : NativeRows.refund(story, refund);
  }
}
