package io.rebate.e2e.drill;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Times are milliseconds on the drill's clock. */
class ReadJudgeTest {
  private static final String BALANCE = "/v1/users/7/balance";
  private static final String LEDGER = "/v1/users/7/ledger";
  private static final String ORDER = "/v1/orders/native/A";

  private final ReadJudge judge = new ReadJudge();

  @BeforeEach
  void history() {
    learn(BALANCE, "", 0, 1, "10 0 0 0", 1_000);
    learn(BALANCE, "", 0, 2, "30 0 0 0", 5_000);
    learn(BALANCE, "", 0, 3, "0 30 0 0", 6_000);
    learn(ORDER, "", 0, 1, "7 paid false 900 10", 1_000);
    for (int id = 1; id <= 3; id++) {
      learn(LEDGER, "" + id, id, 1, "5 " + 5 * id, 1_000);
    }
  }

  @Test
  void olderValueIsABreachFromTwoSecondsAfterTheFirstChangeThatItMisses() {
    read(BALANCE, 7_000, 200, balance(10, 1));
    assertThat(breaches()).isEmpty();
    read(BALANCE, 7_010, 200, balance(10, 1));
    assertThat(breaches())
        .containsExactly(
            "node answered /v1/users/7/balance from local without version 2, 2.01 s after its commit");
  }

  @Test
  void changeThatTheWitnessSawLateOrTwiceCountsFromItsFirstSight() {
    learn(BALANCE, "", 0, 2, "30 0 0 0", 60_000);
    read(BALANCE, 900, 200, balance(30, 2));
    assertThat(breaches()).isEmpty();
    read(BALANCE, 7_500, 200, balance(10, 1));
    assertThat(breaches()).singleElement().asString().contains("2.50 s");
  }

  @Test
  void markExcusesAgeButNotInvention() {
    read(BALANCE, 60_000, 200, balance(10, 1), "X-Stale");
    assertThat(breaches()).isEmpty();
    read(BALANCE, 60_000, 200, balance(11, 1), "X-Stale");
    read(BALANCE, 60_000, 200, balance(30, 4));
    read(BALANCE, 0, 200, balance(10, 0));
    assertThat(breaches()).hasSize(3).allMatch(breach -> breach.contains("invented"));
  }

  @Test
  void anOrderWithoutAnOwnerIsNoInvention() {
    learn("/v1/orders/native/B", "", 0, 1, "null paid false 900 0", 1_000);
    read(
        "/v1/orders/native/B",
        2_000,
        200,
        "{'userId': null, 'status': 'paid', 'disputed': false, 'paidFen': 900, 'rebateFen': 0,"
            + " 'version': 1}");
    assertThat(breaches()).isEmpty();
  }

  @Test
  void zerosAndNotFoundAreOldValuesToo() {
    read(BALANCE, 2_900, 200, balance(0, 0));
    read(ORDER, 2_900, 404, "{}");
    read("/v1/users/8/balance", 60_000, 200, balance(0, 0));
    assertThat(breaches()).isEmpty();
    read(BALANCE, 3_100, 200, balance(0, 0));
    read(ORDER, 3_100, 404, "{}");
    assertThat(breaches()).hasSize(2);
  }

  @Test
  void pageMustHoldAllThatBelongsAboveItsEnd() {
    read(LEDGER + "?limit=2", 9_000, 200, page("'more'", 3, 2));
    read(LEDGER, 9_000, 200, page("null", 3, 2, 1));
    assertThat(breaches()).isEmpty();
    read(LEDGER, 9_000, 200, page("'more'", 2, 1));
    read(LEDGER, 9_000, 200, page("'more'", 3, 1));
    read(LEDGER, 9_000, 200, page("null", 3, 2));
    read(LEDGER, 9_000, 200, page("null"));
    assertThat(breaches()).hasSize(4);
  }

  @Test
  void readsThatCouldNotHaveBeenStaleProveNothing() {
    for (int i = 0; i < ReadJudge.LEAST_TELLING_READS; i++) {
      read(BALANCE, 2_000, 200, balance(10, 1));
      read(ORDER, 60_000, 404, "{}", "X-Stale");
    }
    assertThat(judge.verdict(List.of("node")).breaches())
        .anyMatch(breach -> breach.contains("0 telling"));
    for (int i = 0; i < ReadJudge.LEAST_TELLING_READS; i++) {
      read(BALANCE, 3_100, 200, balance(10, 1));
    }
    assertThat(judge.verdict(List.of("node")).breaches())
        .containsExactly("too little was judged: no telling answer came from the redis tier");
  }

  private List<String> breaches() {
    return judge.verdict(List.of()).breaches().stream()
        .filter(breach -> !breach.startsWith("too little"))
        .toList();
  }

  private void learn(
      String view, String item, long position, long version, String value, long millis) {
    judge.learn(
        new Witness.Change(view, item, position, new Reading.Shown(version, value)),
        millis * 1_000_000);
  }

  private void read(String path, long millis, int status, String body, String... flags) {
    MultiMap headers = MultiMap.caseInsensitiveMultiMap().add("X-Cache", "local");
    Stream.of(flags).forEach(flag -> headers.add(flag, "true"));
    var answer = new Service.Answer(status, headers, Buffer.buffer(body.replace('\'', '"')), 1);
    judge.judge(Reading.of("node", path, millis * 1_000_000, answer));
  }

  private static String balance(long pendingFen, long version) {
    return "{'pendingFen': %d, 'availableFen': 0, 'frozenFen': 0, 'withdrawnFen': 0, 'version': %d}"
        .formatted(pendingFen, version);
  }

  private static String page(String next, int... ids) {
    return IntStream.of(ids)
        .mapToObj(
            id -> "{'id': '%d', 'amountFen': 5, 'availableAfterFen': %d}".formatted(id, 5 * id))
        .collect(joining(",", "{'next': " + next + ", 'items': [", "]}"));
  }
}
