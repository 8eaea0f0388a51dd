package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.APP;
import static io.rebate.gateway.TestGateway.json;
import static io.rebate.gateway.TestGateway.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.format.PayloadException;
import io.rebate.gateway.TestGateway.Answer;
import io.rebate.store.audit.Audit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ClaimsAndLookupsTest {
  @AutoClose private static final TestGateway api = new TestGateway();

  @BeforeAll
  static void setLimits() {
    api.put(
            "/v1/rulebook",
            "{'rules':[{'id':'half','shareBps':5000,'hold':'P1D'}],'risk':{'claimsPerDay':3}}")
        .expect(200);
  }

  @Test
  void oneOfManyRivalsWinsAllTheLinesAndLaterOnesToo() throws PayloadException {
    api.book(order("a1", "'parentId':'A',") + "\n" + order("a2", "'parentId':'A',"));

    List<Answer> answers = Race.run(12, i -> claim(100 + i, " A "));

    List<Integer> statuses = answers.stream().map(Answer::status).toList();
    assertThat(statuses).containsOnlyOnce(200).containsOnly(200, 409);
    long winner = 100L + statuses.indexOf(200);
    assertThat(answers.get(statuses.indexOf(200)).json().findValuesAsString("rebateFen"))
        .containsExactly("500", "500");
    api.book(order("a3", "'parentId':'A',"));
    for (int repeat = 0; repeat < 4; repeat++) {
      assertThat(claim(winner, "A").expect(200).get("lines")).hasSize(3);
    }
    assertThat(api.count("accounts WHERE available_fen = 1500 AND user_id = " + winner))
        .isEqualTo(1);
    assertThat(Audit.run(api.database.jdbi(), finding -> {}).clean()).isTrue();
  }

  @Test
  void failedAttemptsCountUntilTheNextDayEvenWhenTheyRace() throws PayloadException {
    api.book(order("b1", "'userId':'1',") + "\n" + order("b2", ""));
    claim(2, "b1").expectProblem(409, "order_taken");

    assertThat(Race.run(8, i -> claim(2, "guess" + i).status()))
        .containsExactlyInAnyOrder(404, 404, 429, 429, 429, 429, 429, 429);
    claim(2, "b2").expectProblem(429, "too_many_claims");

    api.database
        .jdbi()
        .useHandle(sql ->
            sql.execute("UPDATE claim_attempts SET day = day - INTERVAL 1 DAY WHERE user_id = 2"));
    api.put("/v1/users/2", "{'blocked':true}");
    claim(2, "b2").expectProblem(422, "user_blocked");
    api.put("/v1/users/2", "{'blocked':false}");
    claim(2, "b2").expect(200);
  }

  @Test
  void aClaimDoesNotOvertakeABindingWhoseOrdersAreStillToBeAdopted() throws PayloadException {
    api.book(order("c1", "'tag':'early',"));
    api.database
        .jdbi()
        .useHandle(sql ->
            sql.execute(
                "INSERT INTO bindings (network, tag, span, valid_from, user_id) VALUES ('native', 'early', 0, 0, 3)"));

    claim(4, "c1").expectProblem(409, "order_taken");
  }

  @Test
  void supportFindsOrdersWithoutClaimingThem() throws PayloadException {
    api.book(
        String.join(
            "\n",
            order("d1", "'parentId':'D',"),
            order("d2", "'parentId':'D',"),
            order("d3", "'parentId':'D','userId':'5',")));

    assertThat(all("/v1/orders?number=D&", "orderId")).containsExactly("d1", "d2", "d3");
    assertThat(all("/v1/orders?number=d2&", "waitingFor")).containsExactly("owner");
    assertThat(all("/v1/orders?number=D&network=pdd&", "orderId")).isEmpty();
    assertThat(all("/v1/unowned-orders?network=native&", "orderId"))
        .containsSequence("d2", "d1")
        .doesNotContain("d3")
        .doesNotHaveDuplicates();
    api.get("/v1/unowned-orders?cursor=MTIz").expectProblem(400, "invalid_parameter", "cursor");
  }

  @Test
  void aUsersBindingsIncludeClaimsAndEndedOnes() throws PayloadException {
    api.book(order("e1", ""));
    claim(6, "e1").expect(200);
    api.put("/v1/bindings/native/old", "{'userId':'6'}");
    api.call(APP, "DELETE", "/v1/bindings/native/old", "");
    api.put("/v1/bindings/native/old", "{'userId':'6'}");

    assertThat(all("/v1/users/6/bindings?", "tag")).containsExactly("claim:e1", "old", "old");
    assertThat(all("/v1/users/6/bindings?", "until"))
        .map(String::isEmpty)
        .containsExactly(true, false, true);
  }

  @Test
  void everyVersionOfTheRulebookCanBeRead() {
    assertThat(all("/v1/rulebook/versions?", "version")).containsExactly("1", "0");
    assertThat(api.get("/v1/rulebook/versions/0").expect(200).at("/rules/0/id"))
        .isEqualTo(json("'all'"));
    assertThat(api.get("/v1/rulebook/versions/1").json()).isEqualTo(api.get("/v1/rulebook").json());
    api.get("/v1/rulebook/versions/2").expectProblem(404, "not_found");
  }

  private static Answer claim(long user, String number) {
    String body = "{'network':'native','orderNumber':'" + number + "'}";
    return api.call(APP, "POST", "/v1/users/" + user + "/claims", body);
  }

  /** One field of every item, read a page of one at a time. */
  private static List<String> all(String path, String field) {
    List<String> values = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page = api.get(path + "limit=1&cursor=" + cursor).expect(200);
      page.get("items").forEach(item -> values.add(item.get(field).asString()));
      cursor = page.get("next").stringValue();
    }
    return values;
  }
}
