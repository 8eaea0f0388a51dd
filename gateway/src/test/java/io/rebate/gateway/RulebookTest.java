package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.order;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.format.PayloadException;
import io.rebate.core.rulebook.Channels;
import io.rebate.gateway.TestGateway.Answer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RulebookTest {
  private static final String PATH = "/v1/rulebook";
  private static final String LAST = "{'id':'rest','shareBps':5000,'hold':'P15D'}";

  @AutoClose private final TestGateway api = new TestGateway();

  @Test
  void anEditIsPublishedOnceAndNeverBackdatesByAccident() throws PayloadException {
    Answer starter = api.get(PATH);
    String starterTag = starter.headers().firstValue("ETag").orElseThrow();
    String first =
        """
        {'rules':[{'id':'vip','match':{'network':'native','level':'vip'},'shareBps':'8000','capFen':790,'hold':'PT1H'},%s],
         'channelGroups':{'live':['1']},'risk':{'claimsPerDay':3}}
        """
            .formatted(LAST);

    JsonNode published = api.put(PATH, first, "If-Match", starterTag).expect(200);
    assertThat(published.get("inForceFrom").asString()).isEqualTo("1970-01-01T00:00:00Z");
    assertThat(published.at("/rules/1/hold").asString()).isEqualTo("P15D");
    api.put(PATH, first, "If-Match", starterTag).expectProblem(412, "stale_rulebook");
    api.put(PATH, first, "If-Match", "nonsense").expectProblem(412, "stale_rulebook");
    Answer read = api.get(PATH);
    assertThat(read.json()).isEqualTo(published);

    String edited = read.text().replace("\"capFen\":790", "\"capFen\":1");
    String tag = read.headers().firstValue("ETag").orElseThrow();
    assertThat(api.put(PATH, edited, "If-Match", tag).expect(200).get("version").asInt())
        .isEqualTo(2);

    api.put("/v1/users/7", "{'level':'vip'}").expect(200);
    api.book(order("old", "'userId':7,"));
    assertThat(api.get("/v1/orders/native/old").expect(200).get("rebateFen").asInt())
        .isEqualTo(790);
    await()
        .untilAsserted(() ->
            assertThat(api.invalidations()).map(i -> i.rulebookVersion()).containsExactly(1L, 2L));
  }

  @Test
  void leavingOutTheRiskLimitsKeepsThemAndOnlyAnEmptyObjectLiftsThem() {
    String rules = "{'rules':[" + LAST + "]";
    String claim = "{'network':'native','orderNumber':'1'}";
    api.put(PATH, rules + ",'risk':{'claimsPerDay':0}}").expect(200);

    for (String silence : List.of("}", ",'risk':null}")) {
      JsonNode published = api.put(PATH, rules + silence).expect(200);
      assertThat(published.get("risk")).isEqualTo(TestGateway.json("{'claimsPerDay':0}"));
      api.post("/v1/users/7/claims", claim).expectProblem(429, "too_many_claims");
    }

    api.put(PATH, rules + ",'risk':{}}").expect(200);
    api.post("/v1/users/7/claims", claim).expect(404);
  }

  @Test
  void aWrongRulebookIsNamedAndAHugeOneIsTaken() {
    Map.of(
            "{}", "rules",
            "{'rules':[{'id':'a','shareBps':10001,'hold':'P1D'}]}", "rules[0]: shareBps",
            "{'rules':[{'id':'a','shareBps':1,'hold':15}]}", "rules[0].hold",
            "{'rules':[{'id':'a','match':{'shop':'1'},'shareBps':1,'hold':'P1D'},LAST]}",
                "match.shop",
            "{'rules':[{'id':'a','match':{'network':'pd'},'shareBps':1,'hold':'P1D'},LAST]}",
                "match.network",
            "{'rules':[{'id':'a','match':{'level':'1'},'shareBps':1,'hold':'P1D'}]}", "last rule",
            "{'rules':[LAST],'effectiveFrom':'2999-01-01T00:00:00Z'}", "effectiveFrom")
        .forEach((body, named) ->
            api.put(PATH, body.replace("LAST", LAST)).expectProblem(422, "invalid_field", named));
    String half = "[" + "1,".repeat(Channels.MOST / 2 - 1) + "1]";
    // Neither is read to its end, or it would be refused for being cut short.
    api.put(PATH, "{'channelGroups':{'a':" + half + ",'b':" + half)
        .expectProblem(422, "invalid_field", "over 200000 groups and channels");
    api.put(PATH, "{'rule':[1,").expectProblem(422, "invalid_field", "rule: is not one of");
    assertThat(api.count("rulebooks")).isOne();

    String rule = "{'id':'r%1$s','match':{'itemId':'%1$s'},'shareBps':1,'hold':'P1D'},";
    String rules = IntStream.range(0, 100_000).mapToObj(rule::formatted).collect(joining());
    assertThat(api.put(PATH, "{'rules':[" + rules + LAST + "]}").status()).isEqualTo(200);
  }
}
