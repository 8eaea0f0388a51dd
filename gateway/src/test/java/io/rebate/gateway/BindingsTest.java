package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.APP;
import static io.rebate.gateway.TestGateway.json;
import static io.rebate.gateway.TestGateway.order;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.format.PayloadException;
import io.rebate.store.booking.Bindings;
import io.rebate.store.booking.Books;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class BindingsTest {
  @AutoClose private static final TestGateway api = new TestGateway();

  @Test
  void aTagHasOneUserAtATime() {
    String path = "/v1/bindings/native/live%2F%E7%9B%B4%E6%92%AD+1";
    api.get(path).expectProblem(404, "not_found");

    JsonNode bound = api.put(path, "{'userId':9223372036854775807}").expect(200);

    assertThat(bound)
        .isEqualTo(
            json(
                "{'network':'native','tag':'live/直播+1','userId':'9223372036854775807','from':'1970-01-01T00:00:00Z'}"));
    assertThat(api.put(path, api.get(path).text()).expect(200)).isEqualTo(bound);
    api.put(path, "{'userId':'8'}").expectProblem(409, "tag_taken");
    api.call(APP, "DELETE", path, "").expect(204);
    api.call(APP, "DELETE", path, "").expectProblem(404, "not_found");
    api.put(path, "{'userId':'8','from':'2020-01-01T00:00:00Z'}")
        .expectProblem(409, "tag_taken", "until");
    assertThat(api.put(path, "{'userId':'8'}").expect(200).get("from").asString())
        .isGreaterThan("2025");
  }

  @Test
  void ofManyUsersWhoRaceForATagOneWins() {
    var attempts =
        IntStream.rangeClosed(1, 12)
            .mapToObj(user ->
                CompletableFuture.supplyAsync(
                    () -> api.put("/v1/bindings/native/raced", "{'userId':" + user + "}").status(),
                    task -> new Thread(task).start()))
            .toList();

    assertThat(attempts.stream().map(CompletableFuture::join).toList())
        .containsOnly(200, 409)
        .containsOnlyOnce(200);
  }

  @Test
  void anOrderThatCameFirstHasItsOwnerAndItsTrailWhenTheBindingAnswers() throws PayloadException {
    api.book(
        "{'orderId':'A1','refundId':'R1','status':'succeeded','commissionFen':200,'modifiedAt':'2024-12-01T00:00:00Z'}");
    api.get("/v1/orders/native/A1").expectProblem(404, "not_found");
    api.book(order("A1", "'tag':'early',"));
    JsonNode unowned = api.get("/v1/orders/native/A1").expect(200);
    assertThat(unowned.get("userId").isNull()).isTrue();
    assertThat(unowned.get("waitingFor").asString()).isEqualTo("owner");

    api.put("/v1/bindings/native/early", "{'userId':'21'}").expect(200);

    JsonNode owned = api.get("/v1/orders/native/A1").expect(200);
    assertThat(
            List.of(
                "/userId",
                "/status",
                "/commissionFen",
                "/rebateFen",
                "/terms/ruleId",
                "/refunds/0/refundId",
                "/entries/0/amountFen"))
        .map(field -> owned.at(field).asString())
        .containsExactly("21", "settled", "800", "480", "all", "R1", "480");
    await()
        .untilAsserted(() ->
            assertThat(api.invalidations())
                .flatMap(i -> i.accounts())
                .anyMatch(a -> a.userId() == 21));
  }

  @Test
  void theBackgroundEndsAnAdoptionOfManyBatchesThatACrashLeft() throws PayloadException {
    api.book(
        IntStream.range(0, 2100)
            .mapToObj(i -> order("B" + i, "'tag':'left',"))
            .collect(joining("\n")));

    new Books(api.database.jdbi()).transact(tx -> Bindings.bind(tx, "native", "left", 22, null));

    await().atMost(Duration.ofSeconds(30)).until(() -> api.count("adoptions") == 0);
    assertThat(api.count("orders WHERE user_id = 22")).isEqualTo(2100);
  }

  @Test
  void aWrongRequestNamesItsField() {
    String path = "/v1/bindings/native/wrong";
    for (String userId :
        List.of("null", "0", "-1", "1.5", "'x'", "''", "true", "9223372036854775808")) {
      api.put(path, "{'userId':" + userId + "}").expectProblem(422, "invalid_field", "userId");
    }
    api.put(path, "{'userId':1,'form':1}").expectProblem(422, "invalid_field", "form");
    api.put(path, "{'userId':1,'from':'2024-11-11'}").expectProblem(422, "invalid_field", "from");
    api.put(path, "{'userId':1,'tag':'other'}").expectProblem(422, "invalid_field", "tag");
    api.put(path, "{'userId':1").expectProblem(400, "malformed_json");
    for (String tag : List.of("claim:1", "a%0Ab", "x".repeat(256))) {
      api.put("/v1/bindings/native/" + tag, "{'userId':1}")
          .expectProblem(400, "invalid_parameter", "tag");
    }
    api.get(path).expectProblem(404, "not_found");
  }
}
