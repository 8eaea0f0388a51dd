package io.rebate.core.rulebook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rebate.core.InvalidJson;
import io.rebate.core.Json;
import io.rebate.core.order.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulebookTest {
  private static final Map<String, List<String>> GROUPS =
      Map.of("0", List.of("0", "1"), "1", List.of("1", "2"), "2", List.of());
  private static final Rule DEFAULT = new Rule("default", null, 6000, null, Duration.ofDays(15));

  @Test
  void theIndexFindsWhatAScanOfTheRulesWould() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<Rule> rules = new ArrayList<>();
      for (int i = random.nextInt(60); i > 0; i--) {
        rules.add(new Rule("r" + i, randomMatch(random), 1, null, Duration.ZERO));
      }
      rules.add(DEFAULT);
      RuleIndex index =
          new RuleIndex(1, Rulebook.read(Json.bytes(new Rulebook(rules, GROUPS, null))));

      for (int i = 0; i < 100; i++) {
        Purchase purchase =
            new Purchase(
                value(random, 1),
                new Item(value(random, 0.8), null, value(random, 0.8), value(random, 0.8)),
                value(random, 0.8),
                value(random, 0.8),
                Instant.ofEpochSecond(random.nextInt(10)));
        Rule first =
            rules.stream().filter(r -> matches(r.matchOrAny(), purchase)).findFirst().orElseThrow();
        assertThat(index.terms(purchase)).as("seed %d", seed).isEqualTo(first.terms(1));
      }
    }
  }

  @Test
  void aSavedFileReadsLikeACleanOne() {
    Rulebook read =
        read(
            "\uFEFF\r\n{'rules': [{'id': 'default', 'shareBps': '6000', 'hold': 'P15D'}]}\r\n\r\n");

    assertThat(read.rules()).containsExactly(DEFAULT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'shareBps': 60.5, 'hold': 'P1D'                                  | rules[0].shareBps: must be a whole number
          'shareBps': 10001, 'hold': 'P1D'                                 | rules[0]: shareBps must be 0 to 10000
          'hold': 'P1D'                                                    | rules[0]: shareBps is required
          'shareBps': 1, 'hold': 15                                        | rules[0].hold: must be an ISO 8601 duration
          'shareBps': 1, 'hold': '-P1D'                                    | rules[0]: hold must be 0 to
          'shareBps': 1, 'hold': 'P1D', 'capFen': ''                       | rules[0].capFen: must be a whole number
          'shareBps': 1, 'hold': 'P1D', 'capFen': 'null'                   | rules[0].capFen: must be a whole number
          'shareBps': 1, 'hold': 'P1D', 'capFen': ' '                      | rules[0].capFen: must be a whole number
          'shareBps': 1, 'hold': 'P1D', 'cap': 5                           | rules[0].cap: is not one of
          'shareBps': 1, 'hold': 'P1D', 'shareBps': 2                      | Duplicate Object property "shareBps"
          'shareBps': 1, 'hold': 'P1D', 'match': {'level': 'vip'}          | the last rule must match everything
          'shareBps': 1, 'hold': 'P1D', 'match': {'channelGroup': 'live'}  | live is not in channelGroups
          'shareBps': 1, 'hold': 'P1D', 'match': {'from': '2026-11-11'}    | rules[0].match.from: must be an RFC 3339 time
          """)
  void aMistakeIsNamed(String fields, String message) {
    assertThatThrownBy(() -> read("{'rules': [{'id': 'a', " + fields + "}]}"))
        .isInstanceOf(InvalidJson.class)
        .hasMessageContaining(message);
  }

  @Test
  void timesThatMeanEverAndNeverReadBackOnceStored() {
    Rulebook published =
        read(
            """
            {'rules': [{'id': 'a', 'shareBps': 1, 'hold': 'P1D',
                        'match': {'from': '0000-01-01T00:00:00+08:00', 'until': '9999-12-31T23:59:59-05:00'}},
                       {'id': 'default', 'shareBps': 6000, 'hold': 'P15D'}]}
            """);

    assertThat(Rulebook.read(Json.bytes(published))).isEqualTo(published);
  }

  private static Rulebook read(String json) {
    return Rulebook.read(json.replace('\'', '"').getBytes(UTF_8));
  }

  private static boolean matches(Match match, Purchase purchase) {
    return fits(match.network(), purchase.network())
        && fits(match.itemId(), purchase.item().id())
        && fits(match.shopId(), purchase.item().shopId())
        && fits(match.categoryId(), purchase.item().categoryId())
        && fits(match.level(), purchase.level())
        && (match.channelGroup() == null
            || GROUPS.get(match.channelGroup()).stream()
                .anyMatch(c -> c.equals(purchase.channel())))
        && (match.from() == null || !purchase.at().isBefore(match.from()))
        && (match.until() == null || purchase.at().isBefore(match.until()));
  }

  private static boolean fits(String wanted, String actual) {
    return wanted == null || wanted.equals(actual);
  }

  private static Match randomMatch(Random random) {
    int from = random.nextInt(8);
    return new Match(
        value(random, 0.4),
        value(random, 0.4),
        value(random, 0.4),
        value(random, 0.4),
        value(random, 0.4),
        value(random, 0.4),
        random.nextBoolean() ? Instant.ofEpochSecond(from) : null,
        random.nextBoolean() ? Instant.ofEpochSecond(from + random.nextLong(1, 4)) : null);
  }

  private static String value(Random random, double presence) {
    return random.nextDouble() < presence ? Integer.toString(random.nextInt(3)) : null;
  }
}
