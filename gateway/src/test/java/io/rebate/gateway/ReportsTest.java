package io.rebate.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.gateway.TestGateway.Answer;
import io.rebate.store.audit.Audit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReportsTest {
  private static final String NOVEMBER = "/v1/reports/daily?from=2024-11-01&to=2024-11-30";

  @AutoClose private final TestGateway api = new TestGateway();

  @Test
  void aDayEndsAtMidnightInChinaAndTheFileHasTheSameFiguresInYuan() throws Exception {
    api.book(order("a", 1, "confirmed", 1001, Instant.parse("2024-11-10T15:59:59Z"), 0));
    api.book(order("b", 1, "paid", 5, Instant.parse("2024-11-10T16:00:00Z"), 0));
    api.book(order("c", 1, "invalid", 700, Instant.parse("2024-11-10T16:00:00Z"), 0));

    JsonNode report = api.get(NOVEMBER).expect(200);

    assertThat(report.get("rows").findValuesAsString("day"))
        .containsExactly("2024-11-10", "2024-11-11");
    assertThat(report.at("/total/marginFen").asLong()).isEqualTo(401 + 2);
    assertThat(api.get(NOVEMBER + "&network=pdd").expect(200).get("rows")).isEmpty();
    assertThat(api.get(NOVEMBER + "&format=csv").text().lines().toList())
        .hasSize(3)
        .endsWith(
            "\"2024-11-10\",\"native\",1,100.10,10.01,6.00,4.01,0.00,0.00,0.00,0.00",
            "\"2024-11-11\",\"native\",1,0.50,0.05,0.03,0.02,0.00,0.00,0.00,0.00")
        .first()
        .asString()
        .startsWith("\uFEFF");
    for (String bad :
        List.of(
            "from=2024-02-30",
            "to=%2B999999999-01-01",
            "from=2024-01-02&to=2024-01-01",
            "from=2023-01-01&to=2024-01-02")) {
      api.get("/v1/reports/daily?" + bad).expectProblem(400, "invalid_parameter");
    }
  }

  @Test
  void totalsAgreeWithTheAuditedOrdersLedgerAndAccountsToTheFen() throws Exception {
    long seed = 1111;
    var random = new Random(seed);
    Instant start = Instant.now().minus(Duration.ofDays(20));
    List<String> statuses =
        List.of("unpaid", "paid", "confirmed", "confirmed", "confirmed", "invalid");
    for (int round = 0; round < 3; round++) {
      List<String> rows = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        String status = statuses.get(random.nextInt(statuses.size()));
        Instant created = start.plusSeconds(i * 5_000L);
        rows.add(order("o" + i, 1 + i % 7, status, random.nextInt(9_999), created, round));
      }
      api.book(String.join("\n", rows));
    }
    pay(withdraw(1, 321));
    withdraw(2, 123);
    api.post(
            "/v1/users/3/adjustments",
            "{'amountFen':-9000000,'reason':'fraud'}",
            "Idempotency-Key",
            "k")
        .expect(201);

    JsonNode total = api.get("/v1/reports/daily").expect(200).get("total");
    JsonNode owed =
        await()
            .until(() -> api.get("/v1/reports/owed").expect(200).get("owed"), JsonNode::isObject);

    assertThat(Audit.run(api.database.jdbi(), finding -> {}).clean()).isTrue();
    String earning = " FROM orders WHERE status NOT IN ('unpaid', 'invalid')";
    Map.of(
            "orders", "COUNT(*)" + earning,
            "salesFen", "SUM(paid_fen)" + earning,
            "commissionFen", "SUM(commission_fen)" + earning,
            "rebateFen", "SUM(rebate_fen)" + earning,
            "marginFen", "SUM(commission_fen - rebate_fen)" + earning,
            "clawbackFen", "SUM(amount_fen) FROM ledger WHERE kind = 'clawback'",
            "payoutFen", "SUM(withdrawn_fen) FROM accounts")
        .forEach((field, query) ->
            assertThat(total.get(field).asLong())
                .as("%s, seed %d", field, seed)
                .isPositive()
                .isEqualTo(select(query)));
    assertThat(owed.get("frozenFen").asLong()).isEqualTo(123);
    assertThat(owed.get("debtFen").asLong())
        .isEqualTo(-select("available_fen FROM accounts WHERE user_id = 3"));
    assertThat(sum(owed, "pendingFen", "availableFen", "frozenFen") - sum(owed, "debtFen"))
        .isEqualTo(sum(total, "rebateFen", "adjustmentFen") - sum(total, "payoutFen"));
  }

  @Test
  void bulkStepsTakeWhatTheyCanAndNameTheRest() throws Exception {
    api.book(TestGateway.order("a", "'userId':'1',"));
    String first = withdraw(1, 100);
    String second = withdraw(1, 200);
    api.post("/v1/withdrawals/reject", "{'ids':[%s,%<s],'reason':'twice'}".formatted(first))
        .expect(200);

    Answer answer =
        api.post("/v1/withdrawals/approve", "{'ids':['%s','%s','7']}".formatted(first, second));

    assertThat(answer.expect(200).get("done").findValuesAsString("id")).containsExactly(second);
    assertThat(answer.json().get("refused").findValuesAsString("code"))
        .containsExactly("wrong_status", "not_found");
    assertThat(select("available_fen FROM accounts")).isEqualTo(400);
    assertThat(api.count("actions WHERE action = 'withdrawal.reject'")).isEqualTo(1);
    String both = "{'ids':[%s,%s]}".formatted(first, second);
    assertThat(api.post("/v1/withdrawals/pay", both).expect(200).get("done")).hasSize(1);
    assertThat(api.post("/v1/withdrawals/pay", both).expect(200).get("done")).isEmpty();
    assertThat(api.get("/v1/payout-file?ids=" + first + "," + second).text())
        .contains(second)
        .doesNotContain(first);
    api.post("/v1/withdrawals/approve", "{'ids':[]}").expectProblem(422, "invalid_field", "ids");
  }

  private String withdraw(long user, long fen) {
    String body =
        "{'amountFen':%d,'payee':{'method':'alipay','account':'a','name':'n'}}".formatted(fen);
    return api.post("/v1/users/" + user + "/withdrawals", body, "Idempotency-Key", "w" + fen)
        .expect(201)
        .get("id")
        .asString();
  }

  private void pay(String id) {
    api.post("/v1/withdrawals/" + id + "/approve", "").expect(200);
    api.post("/v1/withdrawals/" + id + "/pay", "").expect(200);
    api.post("/v1/withdrawals/" + id + "/paid", "{'reference':'r'}").expect(200);
  }

  private long select(String query) {
    return api.database
        .jdbi()
        .withHandle(sql -> sql.select("SELECT " + query).mapTo(long.class).one());
  }

  private static long sum(JsonNode figures, String... fields) {
    return Stream.of(fields).mapToLong(field -> figures.get(field).asLong()).sum();
  }

  private static String order(
      String id, long user, String status, long fen, Instant created, int round) {
    return ("{'orderId':'%s','userId':%d,'status':'%s','paidFen':%d,'commissionFen':%d,"
            + "'createdAt':'%s','modifiedAt':'%s'}")
        .formatted(id, user, status, fen * 10, fen, created, created.plusSeconds(round));
  }
}
