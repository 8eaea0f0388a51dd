package io.rebate.bench.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.core.Json;
import io.rebate.e2e.model.Model;
import io.rebate.e2e.model.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.zip.CRC32C;
import tools.jackson.databind.JsonNode;

/**
 * Checks every answer. The first to each question must agree with the model, and all later ones,
 * from either side, must have its checksum. Threads may share it: each would note the same sum.
 */
final class Answers {
  private static final int PAGE = 20;

  private final Readers readers;
  private final Model model;
  private final Instant at;

  Answers(Readers readers, TaobaoLoad load) {
    this.readers = readers;
    this.model = new Model(load.setup());
    this.at = load.at();
  }

  void check(Question question, Reply reply) {
    var checksum = new CRC32C();
    checksum.update(reply.bytes.duplicate());
    if (question.checksum < 0
        && reply.status == 200
        && agrees(question, Json.read(reply.body(), JsonNode.class))) {
      question.checksum = checksum.getValue();
    }
    if (!reply.isFresh() || question.checksum != checksum.getValue()) {
      throw new IllegalStateException(
          "%s got a wrong or stale answer: %s %s"
              .formatted(question.path, reply.status, new String(reply.body(), UTF_8)));
    }
  }

  private boolean agrees(Question question, JsonNode answer) {
    List<Story> orders = readers.orders(question);
    return switch (readers.view(question)) {
      case BALANCE ->
          answer.path("pendingFen").asLong()
              == orders.stream().mapToLong(order -> model.verdict(order, at).rebateFen()).sum();
      case ORDER -> shows(answer, orders.get(0));
      case PAGE -> {
        JsonNode items = answer.path("items");
        boolean same = items.size() == Math.min(PAGE, orders.size());
        for (int i = 0; same && i < items.size(); i++) {
          same = shows(items.get(i), orders.get(i));
        }
        yield same;
      }
    };
  }

  private boolean shows(JsonNode shown, Story order) {
    Verdict verdict = model.verdict(order, at);
    return shown.path("orderId").asString().equals(order.orderId())
        && shown.path("status").asString().equals(verdict.status())
        && shown.path("paidFen").asLong() == verdict.paidFen()
        && shown.path("rebateFen").asLong() == verdict.rebateFen();
  }
}
