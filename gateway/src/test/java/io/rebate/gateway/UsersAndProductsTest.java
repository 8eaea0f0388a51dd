package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.message.Invalidation.ProductChange;
import io.rebate.gateway.TestGateway.Answer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class UsersAndProductsTest {
  private static final String TERMS = "'title':'毛衣','priceFen':12900,'commissionBps':500";

  @AutoClose private static final TestGateway api = new TestGateway();

  @Test
  void aUsersFieldsChangeOnlyWhenSent() {
    String path = "/v1/users/7";
    assertThat(api.get(path).expect(200))
        .isEqualTo(json("{'userId':'7','level':null,'blocked':false}"));
    api.put(path, "{'blocked':true}").expect(200);
    api.put(path, "\uFEFF{'level':'金卡🥇'}\r\n").expect(200);
    Answer read = api.get(path);
    assertThat(read.json()).isEqualTo(json("{'userId':'7','level':'金卡🥇','blocked':true}"));
    assertThat(api.put(path, read.text()).expect(200)).isEqualTo(read.json());
    assertThat(api.put(path, "{'level':null}").expect(200))
        .isEqualTo(json("{'userId':'7','level':null,'blocked':true}"));
  }

  @Test
  void aWrongUserIsNamed() {
    for (String id : List.of("0", "-1", "1.0", "x", "9223372036854775808")) {
      api.get("/v1/users/" + id).expectProblem(400, "invalid_parameter", "user");
    }
    for (String level : List.of("''", "[]", "1.5", "'\\ud800'", "'" + "卡".repeat(22) + "'")) {
      api.put("/v1/users/8", "{'level':" + level + "}")
          .expectProblem(422, "invalid_field", "level");
    }
    api.put("/v1/users/8", "{'blocked':'yes'}").expectProblem(422, "invalid_field", "blocked");
    api.put("/v1/users/8", "{'userId':9}").expectProblem(422, "invalid_field", "userId");
    api.put("/v1/users/8", "").expectProblem(400, "malformed_json");
    api.put("/v1/users/8", "{'level':" + "[".repeat(30_000))
        .expectProblem(422, "invalid_field", "nesting");
    assertThat(api.count("users WHERE user_id = 8")).isZero();
  }

  @Test
  void aProductsVersionRisesOnlyWithAChangeAndTheCachesHearOfIt() {
    String path = "/v1/products/pdd/8888";
    api.get(path).expectProblem(404, "not_found");
    api.put(path, "{" + TERMS + "}").expect(200);
    assertThat(api.put(path, api.get(path).text()).expect(200).get("version").asInt()).isOne();

    JsonNode changed =
        api.put(path, "{" + TERMS.replace("毛衣", "🧶".repeat(200)) + ",'shopId':77}").expect(200);

    assertThat(changed.get("title").asString()).isEqualTo("🧶".repeat(120));
    assertThat(changed.get("shopId").asString()).isEqualTo("77");
    await()
        .untilAsserted(() ->
            assertThat(api.invalidations())
                .flatMap(i -> i.products())
                .filteredOn(p -> p.network().equals("pdd"))
                .containsExactly(
                    new ProductChange("pdd", "8888", 1), new ProductChange("pdd", "8888", 2)));
  }

  @Test
  void aBulkIsStoredWholeOrNotAtAll() {
    String path = "/v1/products/native";
    String many =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "{'itemId':" + i + "," + TERMS + "}")
            .collect(joining(","));
    String one = "{'itemId':'x'," + TERMS + "}";

    api.put(path, "[" + many + "," + one + "]").expectProblem(413, "body_too_large");
    api.put(path, "[" + one + "," + one + "]").expectProblem(422, "invalid_field", "[1]: itemId");
    api.put(path, "[" + one + ",null]").expectProblem(422, "invalid_field", "[1]: itemId");
    api.put(path, "[" + one + "," + one.replace("12900", "129.5") + "]")
        .expectProblem(422, "invalid_field", "[1].priceFen");
    api.put(path, "[" + one.replace("500", "10001") + "]")
        .expectProblem(422, "invalid_field", "[0]: commissionBps");
    assertThat(api.count("products WHERE network = 'native'")).isZero();

    assertThat(api.put(path, "[]").expect(200)).isEqualTo(json("{'stored':0,'changed':0}"));
    assertThat(api.put(path, "[" + many + "]").expect(200))
        .isEqualTo(json("{'stored':10000,'changed':10000}"));
    assertThat(
            api.put(path, "[" + many.replaceFirst("12900", "'9900'") + "]")
                .expect(200)
                .get("changed")
                .asInt())
        .isOne();
    assertThat(api.get(path + "/0").expect(200).get("priceFen").asInt()).isEqualTo(9900);
  }
}
