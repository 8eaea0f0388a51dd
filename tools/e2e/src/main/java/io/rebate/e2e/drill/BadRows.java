package io.rebate.e2e.drill;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends rows that must be refused, and holds the dead letters to them. */
final class BadRows {
  private static final Pattern MARK = Pattern.compile("bad-\\d+");

  private final Rig rig;
  private final Random random;

  /** Each attempt that reached Kafka leaves a letter. */
  private final Map<String, Integer> attempts = new HashMap<>();

  BadRows(Rig rig, int seed) {
    this.rig = rig;
    this.random = new Random(seed);
  }

  void send() {
    Source source = List.of(Source.values()).get(random.nextInt(Source.values().length));
    String mark = "bad-" + attempts.size();
    String row =
        switch (source) {
          case TAOBAO -> "{\"trade_id\": \"%s\", \"tk_status\": 99}";
          case PDD -> "{\"order_sn\": \"%s\", \"order_status\": 1, \"order_amount\": -1}";
          case JD -> "{\"id\": \"%s\", \"validCode\": 17, \"orderTime\": \"昨天\"}";
          case NATIVE -> "{\"orderId\": \"%s\", \"status\": \"paid\", \"paidFen\": 0.5}";
        };
    Service.Answer answer =
        rig.gateway
            .post(Api.path("callbacks", source.network()), row.replace("%s", mark))
            .require(202);
    attempts.put(mark, answer.attempts());
    checkState(answer.json().path("rejected").size() == 1, "%s was not refused", mark);
  }

  Check judge() {
    return judge(
        attempts,
        rig.gateway.all("/v1/dead-letters").stream()
            .map(letter -> letter.path("payload").asText())
            .toList());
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
    attempts.forEach(
        (mark, sent) -> {
          if (!letters.contains(mark) || letters.count(mark) > sent) {
            breaches.add(
                "%s was sent %d times and has %d letters"
                    .formatted(mark, sent, letters.count(mark)));
          }
        });
    if (attempts.isEmpty()) {
      breaches.add("no bad row was sent");
    }
    return Check.of(
        "dead letters", breaches, "%,d for %,d bad rows", payloads.size(), attempts.size());
  }
}
