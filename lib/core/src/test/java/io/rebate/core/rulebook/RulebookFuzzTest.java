package io.rebate.core.rulebook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.rebate.core.InvalidJson;
import io.rebate.core.Json;
import io.rebate.core.Limits;
import io.rebate.core.format.Storable;
import io.rebate.core.order.Item;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class RulebookFuzzTest {
  /**
   * A rulebook is refused with a reason, or it reads back the same from the store, and no order
   * made to fit a rule gets a later one.
   */
  @MethodSource
  @FuzzTest(maxDuration = "30s")
  void rulebook(byte[] json) {
    Rulebook rulebook;
    try {
      rulebook = Rulebook.read(json);
    } catch (InvalidJson refusal) {
      assertThat(refusal.getMessage()).isNotBlank().doesNotContain("Cannot invoke");
      return;
    }
    assertThat(Rulebook.read(Json.bytes(rulebook))).isEqualTo(rulebook);
    var index = new RuleIndex(1, rulebook);
    List<String> ids = rulebook.rules().stream().map(Rule::id).toList();
    for (Rule rule : rulebook.rules()) {
      Storable.assertPrintable(rule.id(), Limits.ID_BYTES, "the id");
      Match match = rule.matchOrAny();
      List<String> channels =
          match.channelGroup() == null
              ? List.of("any")
              : rulebook.channelGroups().get(match.channelGroup());
      for (String channel : channels) {
        assertThat(ids.indexOf(index.terms(fitting(match, channel)).ruleId()))
            .isBetween(0, ids.indexOf(rule.id()));
      }
    }
  }

  static Stream<byte[]> rulebook() {
    String last = "{'id':'rest','shareBps':6000,'hold':'P15D'}";
    return Stream.of(
            "{'rules':[" + last + "]}",
            "{'rules':[" + last.replace("rest", "a\\u0000") + "]}",
            "{'rules':[{'id':'sale','match':{'network':'jd','itemId':1,'shopId':'铺','categoryId':'c',"
                + "'from':'2026-11-11T00:00:00+08:00','until':'2026-11-12T00:00:00.001Z'},"
                + "'shareBps':'9000','capFen':5000,'hold':'PT1.5S'},"
                + last
                + "]}",
            "{'rules':[{'id':'live','match':{'channelGroup':'g','level':'vip'},'shareBps':1,'hold':'P0D'},"
                + last
                + "],'channelGroups':{'g':['1',2],'h':[]},"
                + "'risk':{'minWithdrawalFen':100,'dailyWithdrawalLimitFen':5000,'claimsPerDay':9}}")
        .map(json -> json.replace('\'', '"').getBytes(UTF_8));
  }

  private static Purchase fitting(Match match, String channel) {
    Instant at =
        match.until() == null
            ? requireNonNullElse(match.from(), Instant.EPOCH)
            : match.until().minusMillis(1);
    var item = new Item(match.itemId(), null, match.shopId(), match.categoryId());
    return new Purchase(
        requireNonNullElse(match.network(), "any"), item, channel, match.level(), at);
  }
}
