package io.rebate.query;

import static io.rebate.query.Rig.APP_KEY;
import static io.rebate.query.Rig.eventually;
import static io.rebate.query.Rig.paid;
import static io.rebate.query.Rig.settled;
import static io.rebate.query.Rig.token;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.net.UrlEscapers;
import io.rebate.core.Json;
import io.rebate.core.money.Waiting;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.Refund;
import io.rebate.core.payout.Payee;
import io.rebate.core.payout.Step;
import io.rebate.core.payout.Withdrawal;
import io.rebate.query.Node.Reply;
import io.rebate.service.auth.NamedKeys;
import io.rebate.store.booking.Rulebooks;
import io.rebate.store.desk.KeyTable;
import io.rebate.store.payout.WithdrawalTable;
import io.rebate.store.payout.Withdrawals;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import tools.jackson.databind.JsonNode;

/** The API on a healthy system. Each test has users of its own. */
class ReadsTest {
  private static Rig rig;

  @BeforeAll
  static void start() {
    rig = new Rig();
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void eachViewComesFromMySqlOnceThenFromTheCachesUntilItChanges() {
    rig.book(paid("A1", 1));
    for (String path :
        List.of(
            "/v1/users/1/balance",
            "/v1/users/1/orders",
            "/v1/users/1/orders?limit=5",
            "/v1/users/1/ledger",
            "/v1/orders/native/A1")) {
      List<Reply> replies = List.of(rig.a.get(path), rig.a.get(path), rig.b.get(path));

      assertThat(replies).as(path).map(Reply::tier).containsExactly("mysql", "local", "redis");
      assertThat(replies).map(Reply::body).containsOnly(replies.get(0).body());
      assertThat(replies).noneMatch(Reply::isStale);
    }

    rig.book(settled("A1", 1));

    for (Node node : rig.nodes()) {
      assertThat(node.get("/v1/users/1/balance").number("availableFen")).isEqualTo(600);
      assertThat(node.get("/v1/users/1/orders").each("status")).containsExactly("settled");
      assertThat(node.get("/v1/users/1/orders?limit=5").each("status")).containsExactly("settled");
      assertThat(node.get("/v1/users/1/ledger").each("amountFen")).containsExactly("600");
      assertThat(node.get("/v1/orders/native/A1").number("version")).isEqualTo(2);
    }
  }

  @Test
  void anOrderShowsItsRebateAndNeverTheCommission() {
    rig.book(paid("B1", 2));

    String expected =
        """
        {"network": "native", "orderId": "B1", "parentId": "P1", "userId": "2", "itemId": "8888",
         "title": "羊毛衫 🐑 \\"加厚\\" 秋冬新款圆领宽松百搭针织打底衫男女同款", "status": "paid", "disputed": false,
         "paidFen": 20000, "rebateFen": 600, "createdAt": "2024-05-01T00:00:00Z",
         "releaseAt": null, "waitingFor": "receipt", "version": 1}\
        """;
    assertThat(rig.a.get("/v1/orders/native/B1").json())
        .isEqualTo(Json.read(expected.getBytes(UTF_8), JsonNode.class));
    rig.b.get("/v1/orders/native/B1");
    try (Jedis redis = rig.redis()) {
      assertThat(redis.objectEncoding(rig.keys.order("native", "B1"))).isEqualTo("listpack");
      assertThat(redis.ttl(rig.keys.order("native", "B1"))).isBetween(290L, 330L);
    }
  }

  @Test
  void aUserWithNoAccountHasZerosAndEmptyLists() {
    assertThat(rig.a.get("/v1/users/3/balance").body())
        .isEqualTo(
            "{\"userId\":\"3\",\"pendingFen\":0,\"availableFen\":0,\"frozenFen\":0,"
                + "\"withdrawnFen\":0,\"version\":0}");
    for (String list : List.of("orders", "orders?status=paid", "ledger", "ledger?limit=100")) {
      assertThat(rig.a.get("/v1/users/3/" + list).body()).isEqualTo("{\"items\":[],\"next\":null}");
    }
  }

  @Test
  void anOrderOfWhichOnlyARefundIsKnownIsUnseenUntilItComes() {
    var refund = new Refund("R1", Refund.Status.SUCCEEDED, 500, Rig.MAY);
    rig.book(Facts.of(new OrderKey("native", "D1"), refund), paid("D0", 4));
    assertThat(rig.a.get("/v1/orders/native/D1").status()).isEqualTo(404);

    rig.book(paid("D1", 4));

    assertThat(rig.a.get("/v1/orders/native/D1").number("rebateFen")).isEqualTo(300);
  }

  @Test
  void aCommitThatNeverReachesKafkaIsSweptFromTheOutbox() {
    rig.nodes().forEach(node -> node.get("/v1/users/5/balance"));

    rig.commitUntold(transaction -> transaction.book(List.of(paid("E1", 5))));
    rig.awaitMarks();

    assertThat(rig.nodes()).allMatch(n -> n.get("/v1/users/5/balance").number("pendingFen") == 600);
  }

  @Test
  void minVersionReadsPastTheCachesOrIsRefused() {
    rig.book(settled("F1", 6));
    List<String> views = List.of("balance?", "orders?", "orders?limit=3&", "ledger?");
    views.forEach(view -> rig.a.get("/v1/users/6/" + view));
    // As if the commit's eviction were still on its way.
    rig.execute("UPDATE accounts SET available_fen = 7, version = 2 WHERE user_id = 6");

    for (String view : views) {
      assertThat(rig.a.get("/v1/users/6/" + view + "minVersion=1").tier()).isEqualTo("local");
      Reply newer = rig.a.get("/v1/users/6/" + view + "minVersion=2");
      assertThat(List.of(newer.status(), newer.tier())).as(view).containsExactly(200, "mysql");
      assertThat(rig.a.get("/v1/users/6/" + view + "minVersion=3").status()).isEqualTo(409);
    }
    assertThat(rig.a.get("/v1/users/6/balance").number("availableFen")).isEqualTo(7);
  }

  @Test
  void anETagFromOneNodeHoldsOnTheOtherUntilTheAnswerChanges() {
    String path = "/v1/users/7/balance";
    String etag = rig.a.get(path).headers().get("ETag");
    String[] headers = {"Authorization", "Bearer " + APP_KEY, "If-None-Match", "\"0\", W/" + etag};

    Reply same = rig.b.call(HttpMethod.GET, path, headers);
    assertThat(List.of(same.status(), same.body(), same.tier())).containsExactly(304, "", "redis");

    rig.book(paid("G1", 7));
    assertThat(rig.b.call(HttpMethod.GET, path, headers).status()).isEqualTo(200);
  }

  @Test
  void aTokenReadsOnlyItsOwnUsersData() {
    rig.book(paid("H1", 8), paid("H2", 0));

    for (String view : List.of("balance", "orders", "ledger", "withdrawals")) {
      String path = "/v1/users/8/" + view;
      assertThat(rig.a.getAs(token(8), path).status()).isEqualTo(200);
      assertThat(rig.a.getAs(token(9), path).status()).isEqualTo(403);
      assertThat(rig.a.getAs(Rig.INGEST_KEY, path).status()).isEqualTo(403);
      assertThat(rig.a.call(HttpMethod.GET, path).status()).isEqualTo(401);
    }
    assertThat(rig.a.getAs(token(8), "/v1/orders/native/H1").status()).isEqualTo(200);
    assertThat(rig.a.getAs(token(9), "/v1/orders/native/H1").body())
        .isEqualTo(rig.a.getAs(token(9), "/v1/orders/native/none").body());
    assertThat(rig.a.getAs(token(8), "/v1/orders/native/H2").status()).isEqualTo(404);
    assertThat(rig.a.get("/v1/orders/native/H2").json().get("userId").isNull()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/b", "a+b c", "}:detail", "{x}", "订单🐑", "'; --", "100%", "a\\b", "J "})
  void anIdIsOnlyText(String id) {
    rig.book(paid(id, 10));
    String path = "/v1/orders/native/" + UrlEscapers.urlPathSegmentEscaper().escape(id);

    assertThat(rig.nodes()).allMatch(n -> n.get(path).json().path("orderId").asString().equals(id));
    assertThat(rig.a.get(path + "%20").status()).isEqualTo(404);
  }

  @ParameterizedTest
  @CsvSource({
    "/v1/users/0/balance, 400, user",
    "/v1/users/9223372036854775808/ledger, 400, user",
    "/v1/users/1/balance?minVersion=-1, 400, minVersion",
    "/v1/users/1/orders?limit=101, 400, limit",
    "/v1/users/1/orders?status=lost, 400, status",
    "/v1/users/1/orders?from=2024-05-01, 400, from",
    "/v1/users/1/orders?to=%2B999999999-01-01T00:00:00Z, 400, to",
    "/v1/users/1/orders?from=2025-01-01T00:00:00Z&to=2024-01-01T00:00:00Z, 400, from",
    "/v1/users/1/orders?cursor=MTIz, 400, cursor",
    "/v1/users/1/ledger?cursor=abc, 400, cursor",
    "/v1/users/1/ledger?limit=%zz, 400, escape",
    "/v1/orders/native/%zz, 400, escape",
    "/v1/orders/native:a/b, 400, network",
    "/v1/orders/a-network-with-a-name-over-32-bytes/1, 400, network",
    "/v1/products/native/tea/commission?level=黄金, 400, Percent-encode",
    "/v1/users/1, 404, path"
  })
  void aWrongRequestIsToldWhy(String path, int status, String named) {
    Reply reply = rig.a.get(path);

    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.json().path("detail").asString()).contains(named);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 20, 45, 100})
  void theLedgerPagesAtAnyLimit(int limit) {
    long user = 1000L + limit;
    rig.book(
        IntStream.range(0, 45).mapToObj(i -> settled(user + "-" + i, user)).toArray(Facts[]::new));

    List<String> balances = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      Reply page = rig.a.get("/v1/users/" + user + "/ledger?limit=" + limit + "&cursor=" + cursor);
      assertThat(page.each("id")).hasSize(Math.min(limit, 45 - balances.size()));
      balances.addAll(page.each("availableAfterFen"));
      cursor = page.json().get("next").stringValue();
    }

    assertThat(balances)
        .isEqualTo(IntStream.range(0, 45).mapToObj(i -> "" + 600 * (45 - i)).toList());
  }

  @Test
  void aQuoteFollowsTheCatalogueAndTheRulebook() {
    String path = "/v1/products/native/tea/commission";
    assertThat(rig.a.get(path).status()).isEqualTo(404);
    rig.price("tea", 10_000, 1);
    assertThat(rig.a.getAs(token(11), path + "?level=vip").body())
        .isEqualTo("{\"title\":\"龙井\",\"priceFen\":10000,\"rebateFen\":300,\"version\":1}");

    rig.price("tea", 20_000, 2);
    String rules =
        "{'rules':[{'id':'vip','match':{'level':'vip'},'shareBps':9000,'capFen':800,'hold':'P7D'},"
            + "{'id':'all','shareBps':6000,'hold':'P15D'}]}";
    rig.commit(transaction -> Rulebooks.publish(transaction, Rig.rulebook(rules), null, null));

    for (Node node : rig.nodes()) {
      eventually(() -> node.get(path + "?level=vip").number("rebateFen") == 800);
      assertThat(node.get(path).number("rebateFen")).isEqualTo(600);
    }
  }

  @Test
  void withdrawalsAreCachedAndMaskedAndFollowAStepThatMovesNoMoney() {
    String path = "/v1/users/77/withdrawals";
    rig.book(settled("W1", 77));
    rig.commit(transaction -> Withdrawals.request(transaction, withdrawal(77)));
    rig.awaitMarks();

    List<Reply> replies = List.of(rig.a.get(path), rig.a.get(path), rig.b.get(path));
    assertThat(replies).map(Reply::tier).containsExactly("mysql", "local", "redis");
    assertThat(replies.get(0).each("account")).containsExactly("****1234");
    assertThat(rig.a.get("/v1/users/77/ledger").each("withdrawalId"))
        .containsExactly(replies.get(0).each("id").get(0), "");

    rig.commitUntold(transaction -> {
      Withdrawal seen = WithdrawalTable.find(transaction.sql(), 77, "k").orElseThrow();
      Withdrawals.take(transaction, seen, Step.APPROVE, null, null);
    });
    rig.awaitMarks();
    assertThat(rig.b.get(path).each("status")).containsExactly("approved");
  }

  @Test
  void aNamedKeyReadsUntilItIsRevoked() {
    String key = NamedKeys.newKey();
    var row = new KeyTable.Key("desk", "support", NamedKeys.sha256(key), Instant.now(), null);
    rig.commitUntold(transaction -> KeyTable.add(transaction, row));
    Rig.eventually(() -> rig.a.getAs(key, "/v1/users/78/balance").status() == 200);

    rig.commitUntold(transaction -> KeyTable.revoke(transaction, "desk"));
    Rig.eventually(() -> rig.a.getAs(key, "/v1/users/78/balance").status() == 401);
  }

  @Test
  void theOpenApiDocumentHasEveryRouteAndTheFieldsOfItsAnswer() {
    rig.book(settled("K1", 12));
    rig.price("K1", 100, 1);
    rig.commit(transaction -> Withdrawals.request(transaction, withdrawal(12)));
    JsonNode document = rig.a.call(HttpMethod.GET, "/openapi.json").json();

    assertThat(ImmutableList.copyOf(document.get("paths").propertyNames()))
        .containsExactlyInAnyOrderElementsOf(
            rig.a.api.routes.stream().map(r -> r.template).toList());
    for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
      String url =
          path.getKey()
              .replace("{user}", "12")
              .replace("{network}", "native")
              .replaceAll("\\{\\w+}", "K1");
      JsonNode schema = path.getValue().at("/get/responses/200/content/application~1json/schema");
      assertFits(document, schema, rig.a.get(url).json());
      assertThat(rig.a.call(HttpMethod.POST, url, "Authorization", "Bearer " + APP_KEY).status())
          .isEqualTo(405);
    }
    assertThat(document.at("/components/schemas/Order/properties/waitingFor/enum"))
        .containsAll(Json.read(Json.bytes(Waiting.values()), JsonNode.class));
    assertThat(document.findValuesAsString("$ref"))
        .noneMatch(r -> document.at(r.substring(1)).isMissingNode());
  }

  private static Withdrawal.Request withdrawal(long user) {
    return new Withdrawal.Request(user, "k", 500, new Payee("alipay", "13800001234", "测试"));
  }

  private static void assertFits(JsonNode document, JsonNode schema, JsonNode value) {
    if (schema.has("$ref")) {
      assertFits(document, document.at(schema.get("$ref").asString().substring(1)), value);
    } else if (value.isObject()) {
      assertThat(ImmutableList.copyOf(value.propertyNames()))
          .isEqualTo(ImmutableList.copyOf(schema.get("properties").propertyNames()));
      value
          .properties()
          .forEach(
              f -> assertFits(document, schema.get("properties").get(f.getKey()), f.getValue()));
    } else if (value.isArray()) {
      assertFits(document, schema.get("items"), value.required(0));
    } else {
      String type =
          value.isNull()
              ? "null"
              : value.isString() ? "string" : value.isBoolean() ? "boolean" : "integer";
      assertThat(schema.get("type").toString()).contains(type);
      if (schema.has("enum")) {
        assertThat(schema.get("enum")).contains(value);
      }
    }
  }
}
