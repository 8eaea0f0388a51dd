package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.APP;
import static io.rebate.gateway.TestGateway.json;
import static io.rebate.gateway.TestGateway.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.ChinaTime;
import io.rebate.core.format.PayloadException;
import io.rebate.core.payout.Withdrawal;
import io.rebate.gateway.TestGateway.Answer;
import io.rebate.store.audit.Audit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each test has users of its own. An order gives 600 fen. */
class WithdrawalsTest {
  @AutoClose private static final TestGateway api = new TestGateway();
  private static final String PAYEE = "{'method':'alipay','account':'13800001234','name':'测试'}";

  @BeforeAll
  static void setLimits() {
    api.put(
            "/v1/rulebook",
            "{'rules':[{'id':'all','shareBps':6000,'hold':'P1D'}],"
                + "'risk':{'minWithdrawalFen':100,'dailyWithdrawalLimitFen':1000}}")
        .expect(200);
  }

  @AfterEach
  void auditIsClean() {
    assertThat(audit()).isEmpty();
  }

  @Test
  void aWithdrawalGoesThroughEachStepOnce() {
    earn(1, "a");
    JsonNode receipt = ask(1, "k", 500).expect(201);
    String id = receipt.get("id").asString();
    assertThat(receipt.get("accountVersion").asLong()).isEqualTo(2);
    assertAccount(1, 100, 500, 0);

    step(id, "pay").expectProblem(409, "wrong_status", "is requested");
    step(id, "approve").expect(200);
    step(id, "approve").expect(200);
    assertThat(Race.run(8, i -> step(id, "pay").status()))
        .containsOnlyOnce(200)
        .containsOnly(200, 409);
    step(id, "reject").expectProblem(409, "wrong_status", "is paying");
    api.post("/v1/withdrawals/" + id + "/paid", "{}")
        .expectProblem(422, "invalid_field", "reference");
    step(id, "paid").expect(200);
    step(id, "paid").expect(200);
    api.post("/v1/withdrawals/" + id + "/paid", "{'reference':'other'}")
        .expectProblem(409, "reference_differs");
    step(id, "failed").expectProblem(409, "wrong_status");
    assertAccount(1, 100, 0, 500);
    assertThat(ask(1, "k", 500).expect(201)).isEqualTo(receipt);
    ask(1, "k", 100).expectProblem(409, "idempotency_key_reused");

    step(id, "returned").expect(200);
    step(id, "returned").expect(200);
    assertAccount(1, 600, 0, 0);
    assertThat(api.count("ledger WHERE withdrawal_id = " + id)).isEqualTo(3);
    assertThat(api.get("/v1/actions?subject=withdrawal:" + id).json().findValuesAsString("action"))
        .map(action -> action.substring("withdrawal.".length()))
        .containsExactly("returned", "paid", "pay", "approve", "request");
  }

  @Test
  void ofFiftyWithdrawalsOfTheWholeBalanceRacingAClawbackAtMostOneSucceeds() {
    for (int round = 0; round < 4; round++) {
      long user = 20L + round;
      int refunder = round * 16;
      earn(user, "a");

      List<Integer> statuses =
          Race.run(
              51, i -> i == refunder ? refund(user, "r", 1000) : ask(user, "k" + i, 600).status());

      long won = statuses.stream().filter(status -> status == 201).count();
      assertThat(statuses).isSubsetOf(0, 201, 422);
      assertThat(won).isLessThanOrEqualTo(1);
      assertAccount(user, -600 * won, 600 * won, 0);
    }
    assertThat(api.count("ledger WHERE kind = 'withdrawal' AND available_after_fen < 0")).isZero();
  }

  @Test
  void racingRequestsShareNoMoneyAndRacingRepeatsAreOneWithdrawal() {
    earn(3, "a");
    assertThat(Race.run(16, i -> ask(3, "same", 100).expect(201)).stream().distinct()).hasSize(1);
    assertThat(Race.run(16, i -> ask(3, "k" + i, 500).status())).containsOnlyOnce(201);
    assertAccount(3, 0, 600, 0);
  }

  @Test
  void badRequestsLeaveNoRow() {
    earn(4, "a");
    for (String amount :
        List.of("0", "-100", "100.5", "'1e2'", "100000000001", "9223372036854775808", "null")) {
      ask(4, "k", amount).expectProblem(422, "invalid_field", "amountFen");
    }
    String path = "/v1/users/4/withdrawals";
    api.post(path, "{'amountFen':100,'payee':" + PAYEE + "}")
        .expectProblem(400, "invalid_parameter", "Idempotency-Key");
    api.post(path, "{'amountFen':100,'payee':{'method':'bank','name':'x'}}", "Idempotency-Key", "k")
        .expectProblem(422, "invalid_field", "payee.account");
    ask(4, "k", 99).expectProblem(422, "below_minimum");
    ask(4, "k", 601).expectProblem(422, "insufficient_funds");
    ask(404, "k", 100).expectProblem(422, "insufficient_funds");

    assertThat(api.count("withdrawals WHERE user_id IN (4, 404)")).isZero();
    assertThat(api.count("accounts WHERE user_id = 404")).isZero();
    ask(4, "k", "'600'").expect(201);
  }

  @Test
  void settleWithdrawAllRefundTwiceEarnAgainIsOneDebtRepaidOnce() {
    earn(5, "a");
    String id = approved(5, 600);
    step(id, "pay").expect(200);
    step(id, "paid").expect(200);

    refund(5, "r1", 1000);
    refund(5, "r1", 1000);
    refund(5, "r2", 1000);
    assertAccount(5, -600, 0, 600);
    ask(5, "next", 100).expectProblem(422, "in_debt");

    earn(5, "b");
    assertAccount(5, 0, 0, 600);
    earn(5, "c");
    assertAccount(5, 600, 0, 600);
    assertThat(api.count("ledger WHERE user_id = 5 AND kind = 'clawback'")).isEqualTo(1);
  }

  @Test
  void payChecksThePauseTheBlockAndDebtAgain() {
    earn(6, "a");
    String id = approved(6, 500);

    execute("UPDATE controls SET paused = TRUE");
    Answer paused = step(id, "pay");
    Answer pausedRequest = ask(6, "more", 100);
    execute("UPDATE controls SET paused = FALSE");
    paused.expectProblem(409, "withdrawals_paused");
    pausedRequest.expectProblem(422, "withdrawals_paused");

    api.put("/v1/users/6", "{'blocked':true}");
    step(id, "pay").expectProblem(409, "user_blocked");
    ask(6, "more", 100).expectProblem(422, "user_blocked");
    api.put("/v1/users/6", "{'blocked':false}");

    refund(6, "r", 500);
    step(id, "pay").expectProblem(409, "in_debt");
    step(id, "reject").expect(200);
    assertAccount(6, 300, 0, 0);
  }

  @Test
  void theDailyLimitCountsFromMidnightInChinaAndForgetsWhatWasGivenBack() {
    List.of("a", "b", "c", "d").forEach(order -> earn(7, order));
    String failed = approved(7, 1000);
    ask(7, "more", 100).expectProblem(422, "daily_limit_exceeded");
    step(failed, "pay").expect(200);
    step(failed, "failed").expect(200);
    ask(7, "again", 1000).expect(201);

    long midnight = Withdrawal.firstIdAt(ChinaTime.startOf(ChinaTime.day(Instant.now())));
    String backdate = "UPDATE withdrawals SET id = %d WHERE user_id = 7 AND status = 'requested'";
    execute(backdate.formatted(midnight));
    ask(7, "more", 100).expectProblem(422, "daily_limit_exceeded");
    execute(backdate.formatted(midnight - 1));
    ask(7, "more", 1000).expect(201);
  }

  @Test
  void listsPageAndFilterAndMaskForThoseWhoDoNotPay() {
    earn(8, "a");
    String first = approved(8, 100);
    String second = ask(8, "second", 200).expect(201).get("id").asString();
    String path = "/v1/users/8/withdrawals";

    JsonNode page = api.get(path + "?limit=1").expect(200);
    assertThat(page.findValuesAsString("id")).containsExactly(second);
    assertThat(page.at("/items/0/payee")).isEqualTo(json(PAYEE));
    assertThat(ids(path + "?cursor=" + page.get("next").asString())).containsExactly(first);
    assertThat(ids("/v1/withdrawals?status=approved")).contains(first).doesNotContain(second);
    assertThat(ids(path + "?to=2025-01-01T00:00:00+08:00")).isEmpty();
    assertThat(ids(path + "?from=2025-01-01T00:00:00Z&to=9999-01-01T00:00:00Z")).hasSize(2);
    api.get(path + "?status=lost").expectProblem(400, "invalid_parameter", "paying");
    for (String format : List.of("json", "csv")) {
      assertThat(api.call(APP, "GET", path + "?format=" + format, "").text())
          .contains("****1234")
          .doesNotContain("13800001234");
    }
  }

  @Test
  void csvKeepsChineseAndLongIdsAndHasNoLiveFormula() {
    earn(9, "a");
    String body =
        "{'amountFen':105,'payee':{'method':'银行, \\'卡\\'','account':'0062220212345678901','name':' =1+1'}}";
    String id =
        api.post("/v1/users/9/withdrawals", body, "Idempotency-Key", "k")
            .expect(201)
            .get("id")
            .asString();
    api.post("/v1/withdrawals/" + id + "/reject", "{'reason':'@A1\\n两行'}").expect(200);

    String csv = api.call(APP, "GET", "/v1/users/9/withdrawals", "", "Accept", "text/csv").text();
    assertThat(csv).startsWith("\uFEFF\"id\",\"userId\",").endsWith("\"\r\n");
    assertThat(api.get("/v1/users/9/withdrawals?format=csv").text())
        .contains(
            "\r\n\"\t"
                + id
                + "\",\"\t9\",\"rejected\",105,1.05,\"银行, \"\"卡\"\"\","
                + "\"\t0062220212345678901\",\"' =1+1\",\"\",\"'@A1\n两行\",\"20");
  }

  @Test
  void csvIsWholeOrRefused() {
    execute(
        "INSERT INTO withdrawals (id, user_id, idempotency_key, amount_fen, payee_method,"
            + " payee_account, payee_name, requested_at, account_version, status, updated_at)"
            + " WITH RECURSIVE d (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM d WHERE n < 250)"
            + " SELECT a.n * 200 + b.n + 1, 10, a.n * 200 + b.n, 1, 'm', 'a', 'n', 0, 0,"
            + " IF(a.n = 250, 'failed', 'rejected'), 0 FROM d a, d b WHERE b.n < 200");
    String path = "/v1/users/10/withdrawals?format=csv";

    api.get(path).expectProblem(422, "too_many_rows");
    assertThat(api.get(path + "&status=rejected").text().lines().distinct().count())
        .isEqualTo(50_001);
  }

  @Test
  void theAuditHoldsFrozenAndWithdrawnAgainstTheWithdrawals() {
    earn(11, "a");
    approved(11, 100);
    execute("UPDATE withdrawals SET status = 'paid' WHERE user_id = 11");
    List<String> findings = audit();
    execute("UPDATE withdrawals SET status = 'approved' WHERE user_id = 11");

    assertThat(findings)
        .containsExactly(
            "user 11: frozen for withdrawals is 100, should be 0",
            "user 11: paid for withdrawals is 0, should be 100");
  }

  private static void earn(long user, String order) {
    book(order(user + order, "'userId':'" + user + "',"));
  }

  /** Of the user's first order. Returns 0, for a race whose other runners give a status. */
  private static int refund(long user, String refundId, long commissionFen) {
    book(
        ("{'orderId':'%da','refundId':'%s','status':'succeeded','commissionFen':%d,"
                + "'modifiedAt':'2024-12-01T00:00:00Z'}")
            .formatted(user, refundId, commissionFen));
    return 0;
  }

  private static void book(String row) {
    try {
      api.book(row);
    } catch (PayloadException e) {
      throw new AssertionError(e);
    }
  }

  private static Answer ask(long user, String key, Object amount) {
    String body = "{'amountFen':" + amount + ",'payee':" + PAYEE + "}";
    return api.call(
        APP, "POST", "/v1/users/" + user + "/withdrawals", body, "Idempotency-Key", key);
  }

  private static String approved(long user, long amount) {
    String id = ask(user, "first", amount).expect(201).get("id").asString();
    step(id, "approve").expect(200);
    return id;
  }

  private static Answer step(String id, String step) {
    return api.post(
        "/v1/withdrawals/" + id + "/" + step, step.equals("paid") ? "{'reference':'ref'}" : "");
  }

  private static List<String> ids(String path) {
    return api.get(path).expect(200).findValuesAsString("id");
  }

  private static void assertAccount(long user, long available, long frozen, long withdrawn) {
    List<Long> stored =
        api.database
            .jdbi()
            .withHandle(sql ->
                sql.select(
                        "SELECT available_fen, frozen_fen, withdrawn_fen FROM accounts WHERE user_id = ?",
                        user)
                    .map((row, context) -> List.of(row.getLong(1), row.getLong(2), row.getLong(3)))
                    .one());
    assertThat(stored).containsExactly(available, frozen, withdrawn);
  }

  private static void execute(String statement) {
    api.database.jdbi().useHandle(sql -> sql.execute(statement));
  }

  private static List<String> audit() {
    List<String> findings = new ArrayList<>();
    Audit.run(api.database.jdbi(), finding -> findings.add(finding.toString()));
    return findings;
  }
}
