package io.rebate.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.rebate.core.money.Entry;
import io.rebate.core.money.Waiting;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Refund;
import io.rebate.core.payout.Withdrawal;
import io.rebate.gateway.TestGateway.Answer;
import io.rebate.service.auth.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ConsoleFilesTest {
  private static final Path CONSOLE = Path.of("src/main/resources/io/rebate/gateway/console");

  @Test
  void servesItsOwnFilesUnderAStrictPolicyAndNoOthers() {
    try (var api = new TestGateway()) {
      Answer page = api.call(null, "GET", "/console/", "");
      String etag = page.headers().firstValue("ETag").orElseThrow();

      assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
          .startsWith("default-src 'none'; script-src 'self';")
          .doesNotContain("unsafe");
      assertThat(api.call(null, "GET", "/console/", "", "If-None-Match", etag).status())
          .isEqualTo(304);
      for (String path :
          List.of(
              "none.js", "..%2Fopenapi.json", "%2e%2e/Gateway.class", "lib/none/a.js", "kit/")) {
        api.call(null, "GET", "/console/" + path, "").expectProblem(404, "not_found");
      }
    }
  }

  @Test
  void bothLanguagesHaveTheSameKeysWithTheSameHoles() throws IOException {
    assertThat(holesByKey("zh")).isEqualTo(holesByKey("en"));
  }

  @Test
  void everyKeyThatAScriptNamesIsThereAndEveryOtherIsInASectionThatItLooksUp() throws IOException {
    var scripts = new StringBuilder();
    try (Stream<Path> files = Files.walk(CONSOLE)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".js")).toList()) {
        scripts.append(Files.readString(file));
      }
    }
    Set<String> named = found("\\bt\\('([\\w.]+)'", scripts);
    Set<String> sections = found("\\b(?:word|status)\\('(\\w+)'", scripts);
    Set<String> keys = holesByKey("en").keySet();

    assertThat(keys).containsAll(named);
    assertThat(Sets.difference(keys, named))
        .allMatch(key -> sections.contains(key.substring(0, key.indexOf('.'))));
  }

  @Test
  void everyValueThatTheApiCanSendHasAWord() throws IOException {
    Set<String> keys = holesByKey("en").keySet();
    Map.of(
            "status", OrderStatus.values(),
            "waiting", Waiting.values(),
            "why", Waiting.values(),
            "refund", Refund.Status.values(),
            "withdrawal", Withdrawal.Status.values(),
            "entry", Entry.Kind.values(),
            "account", Entry.Account.values(),
            "role", Role.values())
        .forEach((section, values) -> {
          for (Enum<?> value : values) {
            assertThat(keys).contains(section + "." + value.name().toLowerCase(Locale.ROOT));
          }
        });
  }

  private static Map<String, Set<String>> holesByKey(String language) throws IOException {
    Map<String, Set<String>> holes = new TreeMap<>();
    JsonNode words =
        TestGateway.parse(Files.readString(CONSOLE.resolve("words/" + language + ".json")));
    for (var section : words.properties()) {
      for (var word : section.getValue().properties()) {
        String key = section.getKey() + "." + word.getKey();
        assertThat(word.getValue().asString()).as(key).isNotBlank();
        holes.put(key, found("\\{(\\w+)}", word.getValue().asString()));
      }
    }
    return holes;
  }

  private static Set<String> found(String pattern, CharSequence text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }
}
