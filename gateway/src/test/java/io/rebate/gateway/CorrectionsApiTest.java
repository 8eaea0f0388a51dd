package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.json;
import static io.rebate.gateway.TestGateway.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.gateway.TestGateway.Answer;
import io.rebate.store.audit.Audit;
import io.rebate.store.audit.Finding;
import io.rebate.store.booking.Books;
import io.rebate.store.correction.Correction;
import io.rebate.store.correction.Corrections;
import io.rebate.store.correction.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CorrectionsApiTest {
  private static final String RICH = "{'rules':[{'id':'rich','shareBps':9000,'hold':'P1D'}]}";
  private static final String PAYEE =
      "'payee':{'method':'alipay','account':'a@example.com','name':'某人'}";

  @AutoClose private static final TestGateway api = new TestGateway();

  @AfterEach
  void theAuditIsClean() {
    List<Finding> findings = new ArrayList<>();
    assertThat(Audit.run(api.database.jdbi(), findings::add).clean()).as("%s", findings).isTrue();
  }

  @Test
  void settleWithdrawAllRefundTwiceAndEarnAgainIsOneDebtRepaidOnce() throws Exception {
    api.book(order("D1", "'userId':'1',"));
    String id = withdraw(1, 600, "all").expect(201).get("id").asString();
    api.post("/v1/withdrawals/" + id + "/approve", "").expect(200);
    api.post("/v1/withdrawals/" + id + "/pay", "").expect(200);
    api.post("/v1/withdrawals/" + id + "/paid", "{'reference':'r'}").expect(200);

    for (String refund : List.of("R1", "R1", "R2")) {
      api.book(refund("D1", refund, "succeeded"));
    }
    assertThat(available(1)).isEqualTo(-600);
    withdraw(1, 100, "in debt").expect(422);

    api.book(order("D2", "'userId':'1',") + "\n" + order("D3", "'userId':'1',"));
    api.book(refund("D1", "R1", "succeeded") + "\n" + order("D1", "'userId':'1',"));
    assertThat(available(1)).isEqualTo(600);
    assertThat(api.count("ledger WHERE user_id = 1 AND kind = 'clawback'")).isEqualTo(1);
    withdraw(1, 601, "too much").expect(422);
    withdraw(1, 600, "the rest").expect(201);
  }

  @Test
  void aRepriceIsTriedOnADraftThenMadeAndLogged() throws Exception {
    api.book(order("P", "'userId':'2',"));

    JsonNode tried =
        correct("reprice", "{'userId':'2','dryRun':true,'rulebook':" + RICH + "}").expect(200);
    assertThat(available(2)).isEqualTo(600);
    long version = api.put("/v1/rulebook", RICH).expect(200).get("version").asLong();
    api.put(
            "/v1/rulebook",
            RICH.replace("9000", "6000")
                .replace("{'rules", "{'effectiveFrom':'1970-01-01T00:00:00Z','rules"))
        .expect(200);
    Answer made =
        correct(
            "reprice",
            "{'userId':2,'ruleId':'%s','rulebookVersion':%d,'reason':'费率错了'}"
                .formatted(
                    api.get("/v1/orders/native/P").json().at("/terms/ruleId").asString(), version));

    for (JsonNode answer : List.of(tried, made.expect(200))) {
      assertThat(
              Stream.of("status", "orders", "rebateChangeFen", "marginChangeFen")
                  .map(f -> answer.get(f).asString()))
          .containsExactly("done", "1", "300", "-300");
    }
    assertThat(available(2)).isEqualTo(900);
    String location = made.headers().firstValue("Location").orElseThrow();
    assertThat(api.get(location).expect(200)).isEqualTo(made.json());
    assertThat(api.get("/v1/corrections?dryRun=false&limit=1").expect(200).at("/items/0"))
        .isEqualTo(made.json());
    api.post(location + "/cancel", "").expectProblem(409, "correction_done");
    assertThat(api.count("actions WHERE action = 'correction.reprice' AND detail LIKE '%费率错了%'"))
        .isEqualTo(1);
  }

  @Test
  void aCorrectionThatAKilledGatewayLeftHalfDoneIsEndedByAnother() throws Exception {
    api.put("/v1/bindings/native/shop", "{'userId':'3'}").expect(200);
    api.book(
        IntStream.range(0, 2100)
            .mapToObj(i -> order("K" + i, "'tag':'shop',"))
            .collect(Collectors.joining("\n")));
    Books books = new Books(api.database.jdbi());
    Corrections killed = new Corrections(books);
    var asked =
        new Correction.Request(
            Correction.Kind.REASSIGN,
            Selection.ofTag("native", "shop", null),
            null,
            4L,
            false,
            "sold",
            "admin");

    Correction left =
        books.transact(tx -> killed.advance(tx, killed.start(tx, asked, null).id())).result();

    assertThat(left.status()).isEqualTo(Correction.Status.RUNNING);
    JsonNode done =
        await()
            .until(
                () -> api.get("/v1/corrections/" + left.id()).json(),
                c -> c.get("status").asString().equals("done"));
    assertThat(done.get("movedFen").asLong()).isEqualTo(2100 * 600).isEqualTo(available(4));
    assertThat(available(3)).isZero();
    assertThat(api.get("/v1/bindings/native/shop").json().get("userId").asString()).isEqualTo("4");
  }

  @Test
  void aDisputeIsNotClearedIfNewsCameSinceTheOperatorLooked() throws Exception {
    api.book(order("C", "'userId':'5','disputed':true,"));
    String body = "{'network':'native','orderId':'C','reason':'never closed','orderVersion':%d}";
    api.book(refund("C", "R", "open"));

    correct("clear-dispute", body.formatted(1)).expectProblem(409, "order_changed");
    assertThat(available(5)).isZero();
    correct("clear-dispute", body.formatted(2)).expect(200);
    assertThat(available(5)).isEqualTo(600);
  }

  @Test
  void anAdjustmentIsBookedOncePerKey() {
    JsonNode made = adjust("{'amountFen':500,'reason':'goodwill'}", "k1").expect(201);

    assertThat(adjust("{'amountFen':'500','reason':'goodwill'}", "k1").expect(201)).isEqualTo(made);
    adjust("{'amountFen':501,'reason':'goodwill'}", "k1")
        .expectProblem(409, "idempotency_key_reused");
    adjust("{'amountFen':-700,'reason':'fraud'}", "k2").expect(201);
    for (String amount : List.of("0", "1.5", "100000000001", "null")) {
      adjust("{'amountFen':" + amount + ",'reason':'r'}", "k3")
          .expectProblem(422, "invalid_field", "amountFen");
    }
    adjust("{'amountFen':5}", "k3").expectProblem(422, "invalid_field", "reason");
    api.post("/v1/users/6/adjustments", "{'amountFen':5,'reason':'r'}").expect(400);
    assertThat(available(6)).isEqualTo(-200);
    assertThat(api.count("actions WHERE action = 'user.adjust'")).isEqualTo(2);
  }

  @Test
  void aPauseStopsWithdrawalsAndReleases() throws Exception {
    api.book(order("S1", "'userId':'7',"));

    api.put("/v1/controls", "{'paused':true,'reason':'odd commissions'}").expect(200);
    api.book(order("S2", "'userId':'7',"));
    assertThat(withdraw(7, 600, "k").json().get("code").asString()).contains("paused");
    assertThat(api.get("/v1/orders/native/S2").json().get("waitingFor").asString())
        .isEqualTo("pause");
    assertThat(api.get("/v1/controls").expect(200))
        .isEqualTo(json("{'paused':true,'importing':false,'cutover':null}"));

    api.put("/v1/controls", "{'paused':false,'reason':'they were right'}").expect(200);
    withdraw(7, 600, "k").expect(201);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          reprice       | 'rulebookVersion':0                                  | 422 | name the orders
          reprice       | 'ruleId':'all'                                       | 422 | rulebookVersion
          reprice       | 'ruleId':'all','rulebookVersion':99                  | 422 | not published
          reprice       | 'ruleId':'all','rulebook':{'rules':[]}               | 422 | is a draft
          reprice       | 'ruleId':'all','dryRun':true,'rulebook':{'rules':[]} | 422 | at least one rule
          reprice       | 'ruleId':'all','rulebookVersion':0,'dryrun':true     | 422 | dryrun
          reassign      | 'network':'tmall','tag':'t','toUserId':1             | 422 | network
          reassign      | 'network':'native','toUserId':1                      | 422 | orderId or tag
          reassign      | 'network':'native','tag':'none','toUserId':1         | 404 | never bound
          release       | 'orderId':'none'                                     | 422 | its network
          clear-dispute | 'network':'native','orderId':'none'                  | 404 | No such order
          """)
  void aRefusalSaysWhyAndLeavesNothing(String kind, String fields, int status, String why) {
    long before = api.count("corrections");

    assertThat(
            correct(kind, "{" + fields + ",'reason':'r'}").expect(status).get("detail").asString())
        .contains(why);
    assertThat(api.count("corrections")).isEqualTo(before);
  }

  private static Answer correct(String kind, String body) {
    return api.post("/v1/corrections/" + kind, body);
  }

  private static Answer adjust(String body, String key) {
    return api.post("/v1/users/6/adjustments", body, "Idempotency-Key", key);
  }

  private static Answer withdraw(long user, long fen, String key) {
    return api.post(
        "/v1/users/" + user + "/withdrawals",
        "{'amountFen':" + fen + "," + PAYEE + "}",
        "Idempotency-Key",
        key);
  }

  private static String refund(String order, String id, String status) {
    return "{'orderId':'%s','refundId':'%s','status':'%s','commissionFen':1000,'modifiedAt':'2024-12-01T00:00:00Z'}"
        .formatted(order, id, status);
  }

  private static long available(long user) {
    String query = "SELECT available_fen FROM accounts WHERE user_id = ?";
    return api.database.jdbi().withHandle(sql -> sql.select(query, user).mapTo(long.class).one());
  }
}
