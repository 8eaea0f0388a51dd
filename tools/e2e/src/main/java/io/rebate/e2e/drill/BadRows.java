package io.rebate.e2e.drill;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Source;
import io.rebate.cli.sale.Story;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Sends rows that must be refused, each between two good ones, and holds the dead letters to them.
 */
final class BadRows {
  private static final Pattern MARK = Pattern.compile("bad-\\d+");

  private final Rig rig;
  private final Expected expected;
  private final Random random;
  private final Map<Source, ArrayDeque<Story>> neighbours;

  /** Each attempt that reached Kafka leaves a letter. */
  private final Map<String, Integer> attempts = new HashMap<>();

  BadRows(Rig rig, Script script, Expected expected) {
    this.rig = rig;
    this.expected = expected;
    random = new Random(script.seed());
    // Another seed's orders share no id with the sale's. These last for over an hour.
    neighbours =
        Sale.generate(script.seed() + 1, 10_000, 8, script.end()).stories().stream()
            .map(story -> story.withEvents(story.reports().subList(0, 1), List.of()))
            .collect(
                Collectors.groupingBy(Story::source, Collectors.toCollection(ArrayDeque::new)));
  }

  void send() {
    Source source = List.of(Source.values()).get(random.nextInt(Source.values().length));
    Deque<Story> good = requireNonNull(neighbours.get(source));
    if (good.size() < 2) {
      return;
    }
    List<Story> around = List.of(good.remove(), good.remove());
    expected.add(around);
    String mark = "bad-" + attempts.size();
    String row =
        switch (source) {
          case TAOBAO -> "{\"trade_id\": \"%s\", \"tk_status\": 99}";
          case PDD -> "{\"order_sn\": \"%s\", \"order_status\": 1, \"order_amount\": -1}";
          case JD -> "{\"id\": \"%s\", \"validCode\": 17, \"orderTime\": \"昨天\"}";
          case NATIVE -> "{\"orderId\": \"%s\", \"status\": \"paid\", \"paidFen\": 0.5}";
        };
    String body =
        around.stream()
            .map(story -> story.row(story.reports().get(0)))
            .collect(joining("\n" + row.replace("%s", mark) + "\n"));
    Service.Answer answer =
        rig.gateway.post(Api.path("callbacks", source.network()), body).require(202);
    attempts.put(mark, answer.attempts());
    checkState(answer.json().path("rejected").size() == 1, "%s was not refused", mark);
  }

  Check judge() {
    List<JsonNode> letters = rig.gateway.all("/v1/dead-letters");
    letters.stream()
        .filter(letter -> letter.path("reason").asString().isBlank())
        .forEach(letter -> rig.surprise("a dead letter has no reason: " + letter));
    return judge(
        attempts, letters.stream().map(letter -> letter.path("payload").asString()).toList());
  }

  static Check judge(Map<String, Integer> attempts, List<String> payloads) {
    List<String> breaches = new ArrayList<>();
    Multiset<String> letters = HashMultiset.create();
    for (String payload : payloads) {
      Matcher mark = MARK.matcher(payload);
      if (mark.find()) {
        letters.add(mark.group());
      } else {
        breaches.add("a good row is a dead letter: " + Ascii.truncate(payload, 200, "..."));
      }
    }
    attempts.forEach((mark, sent) -> {
      if (!letters.contains(mark) || letters.count(mark) > sent) {
        breaches.add(
            "%s was sent %d times and has %d letters".formatted(mark, sent, letters.count(mark)));
      }
    });
    if (attempts.isEmpty()) {
      breaches.add("no bad row was sent");
    }
    return Check.of(
        "dead letters", breaches, "%,d for %,d bad rows", payloads.size(), attempts.size());
  }
}
