package io.rebate.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.query.QueryApi;
import io.rebate.servers.Ports;
import io.rebate.servers.TestServers;
import io.rebate.service.settings.Settings;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The console in a real browser, over a real gateway and query-api. */
class ConsoleTest {
  /** Over 2^53: as a JavaScript number, it would be another user's. */
  private static final String USER = "9007199254740993123";

  private static final String MARKUP = "<img src=x onerror=alert(1)><b>羊毛衫</b>";

  @AutoClose private static Browser browser;
  @AutoClose private static TestGateway api;
  private static QueryApi query;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser();
    int port = Ports.free(1);
    api = new TestGateway(Map.of("query.url", "http://127.0.0.1:" + port));
    query =
        QueryApi.start(
            Settings.of(
                Map.of(
                    "query.port", Integer.toString(port),
                    "mysql.url", api.settings.mysql().url(),
                    "redis.url", TestServers.redisUrl(),
                    "kafka", TestServers.kafka(),
                    "kafka.topic-prefix", api.settings.kafka().topicPrefix(),
                    "cache.bloom-orders", "1000",
                    "admin.key", TestGateway.ADMIN)));
    api.book(
        TestGateway.order(
            "4100000000000000017",
            "'userId':'%s','parentId':'P-1','title':'%s',".formatted(USER, MARKUP)));
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> api.get("/v1/users/1/balance").status() == 200);
  }

  @AfterAll
  static void stopQueryApiFirst() {
    if (query != null) {
      query.close();
    }
  }

  @BeforeEach
  void signedOut() {
    browser.open("http://127.0.0.1:" + api.gateway.port() + "/console");
    browser.run("sessionStorage.clear(); localStorage.clear()");
    browser.open("http://127.0.0.1:" + api.gateway.port() + "/");
  }

  @AfterEach
  void noScriptFailedOrBrokeThePolicy() {
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void aKeyOpensThePagesOfItsRoleAndAWrongOneNone() {
    browser.type("[name=key]", "not-a-key\n");
    browser.sees("[role=alert]", "That key is not known");

    signIn(api.newKey("till", "finance"));
    assertThat(browser.texts(".side nav a"))
        .containsExactly("Overview", "Withdrawals", "Reports", "API reference");
    go("letters");
    browser.sees("main", "This page is not available");

    browser.click("#sign-out");
    browser.sees("h1", "Rebate console");
    assertThat(browser.run("return sessionStorage.length")).isEqualTo(0L);
  }

  @Test
  void everyPageOpensInBothLanguages() {
    signIn(TestGateway.ADMIN);
    for (String first : List.of("Overview", "总览")) {
      browser.sees(".side nav a", first);
      List<String> titles = browser.texts(".side nav a");
      for (int i = 0; i < titles.size(); i++) {
        browser.click(".side nav a:nth-of-type(" + (i + 1) + ")");
        browser.sees("h1", titles.get(i));
        browser.awaitNone(".loading");
        assertThat(browser.texts("[role=alert]")).allMatch(alert -> alert.contains("flink.url"));
      }
      browser.click("#language");
    }
    go("reference?service=query-api");
    browser.sees("main", "/v1/products/{network}/{item}/commission");
  }

  @Test
  void aLookUpLeadsFromTheBuyersNumberToTheUserAndShowsMarkupAsText() {
    signIn(TestGateway.ADMIN);
    go("lookup");
    browser.type("[name=q]", " P-1 \n");

    browser.sees("h1", MARKUP);
    browser.sees(".trail", "¥99.00", "¥10.00", "60%", "¥6.00");
    browser.click(".facts a");
    browser.sees("h1", USER);
    browser.sees("table", "4100000000000000017", MARKUP);
    assertThat(browser.texts("main img")).isEmpty();

    browser.click("#adjust");
    browser.type("[name=amount]", "1.15");
    browser.type("[name=reason]", "goodwill\n");
    browser.sees(".outcome", "+¥1.15", "¥7.15");
    assertThat(api.count("adjustments")).isZero();
    clickTwice("#confirm");
    browser.sees(".tile", "¥7.15");
    assertThat(api.count("adjustments WHERE amount_fen = 115 AND user_id = " + USER)).isEqualTo(1);
  }

  @Test
  void aCorrectionBooksNothingUntilItsDryRunIsConfirmed() throws Exception {
    api.book(TestGateway.order("astray", "'userId':'31',"));
    signIn(TestGateway.ADMIN);
    go("order?network=native&id=astray");
    browser.click("#reassign");
    browser.type("[name=toUserId]", "32");
    browser.type("[name=reason]", "wrong account\n");

    browser.sees(".outcome", "Moved between users");
    assertThat(api.count("orders WHERE user_id = 31")).isEqualTo(1);
    clickTwice("#confirm");
    browser.sees("main table", "Reassigned");
    assertThat(api.count("orders WHERE user_id = 32")).isEqualTo(1);
    assertThat(api.count("corrections WHERE NOT dry_run")).isEqualTo(1);
  }

  @Test
  void withdrawalsAreRejectedAndApprovedAfterAConfirmation() throws Exception {
    api.book(TestGateway.order("earned", "'userId':'21',"));
    for (int fen : List.of(101, 102, 203)) {
      String body =
          "{'amountFen':%d,'payee':{'method':'alipay','account':'a','name':'n'}}".formatted(fen);
      api.post("/v1/users/21/withdrawals", body, "Idempotency-Key", "k" + fen).expect(201);
    }
    signIn(api.newKey("cashier", "finance"));
    go("withdrawals");

    browser.click("tbody [type=checkbox]");
    browser.click("#reject");
    browser.type("[name=reason]", "not the user\n");
    browser.sees(".toast", "Rejected: 1 · ¥2.03");
    browser.awaitNone("dialog");
    browser.click("thead [type=checkbox]");
    browser.click("#approve");
    browser.sees("dialog", "¥2.03");
    assertThat(api.count("withdrawals WHERE status = 'approved'")).isZero();
    browser.click("#confirm");

    browser.sees("main", "No withdrawals here");
    assertThat(api.count("withdrawals WHERE status = 'approved' AND amount_fen < 200"))
        .isEqualTo(2);
    assertThat(api.count("actions WHERE actor = 'cashier'")).isEqualTo(3);

    go("withdrawals?status=approved");
    browser.click("tbody [type=checkbox]");
    browser.click("#pay");
    browser.click("#confirm");
    browser.awaitNone("dialog");
    go("withdrawals?status=paying");
    browser.click("button.paid");
    browser.type("[name=reference]", "bank-7\n");
    browser.sees("main", "No withdrawals here");
    assertThat(api.count("accounts WHERE user_id = 21 AND withdrawn_fen = 102")).isEqualTo(1);
  }

  @Test
  void aRulebookChangeShowsItsErrorsItsDifferenceAndItsTrialBeforeItIsPublished() {
    signIn(TestGateway.ADMIN);
    go("rulebook");
    browser.type(".rule [name=shareBps]", "72.555");
    browser.sees(".rule .fault", "two decimals");
    browser.type(".rule [name=shareBps]", "72.5");
    browser.type(".rule [name=hold]", "9999");
    browser.sees(".rule .fault", "hold must be 0 to 3650 days");
    browser.type(".rule [name=hold]", "7");
    browser.sees(".changes", "60%", "72.5%", "7 d");

    browser.run(
        "for (const day of document.querySelectorAll('[type=date]')) day.value = '2024-11-11'");
    browser.click("#try");
    browser.sees(".outcome", "+¥" + BigDecimal.valueOf(125 * api.count("orders"), 2));
    browser.click("#publish");
    browser.click("#confirm");

    browser.sees(".toast", "Version 1 is published");
    assertThat(api.get("/v1/rulebook").expect(200).get("rules"))
        .isEqualTo(TestGateway.json("[{'id':'all','shareBps':7250,'hold':'P7D'}]"));
    browser.awaitNone("dialog");
    browser.type(".rule [name=hold]", "12h");
    browser.sees(".changes", "12 h");
    // The other tests count on the starter's share.
    api.put(
            "/v1/rulebook",
            "{'rules':[{'id':'all','shareBps':6000,'hold':'P1D'}],'effectiveFrom':'2020-01-01T00:00:00Z'}")
        .expect(200);
    go("reference");
    browser.sees("h1", "API reference");
    go("rulebook");
    browser.sees(".notice.warn", "Version 2 was published after this draft");
    browser.click("#discard");
    browser.click("#confirm");
    browser.awaitNone(".notice.warn");
  }

  @Test
  void aTotalThatNoDoubleHoldsIsShownToTheFen() {
    String insert =
        "INSERT INTO daily_totals VALUES ('2020-01-01', 'pdd', 0, 1, 9007199254740993, 0, 0, 0, 0, 0, 0)";
    api.database.jdbi().useHandle(sql -> sql.execute(insert));
    signIn(TestGateway.ADMIN);
    go("reports?from=2020-01-01&to=2020-01-02");

    browser.sees("table", "¥90,071,992,547,409.93");
  }

  private static void signIn(String key) {
    browser.type("[name=key]", key + "\n");
    browser.sees("h1", "Overview");
  }

  private static void go(String address) {
    browser.run("location.hash = '#/" + address + "'");
  }

  private static void clickTwice(String selector) {
    browser.run(
        "const button = document.querySelector('"
            + selector
            + "'); button.click(); button.click()");
  }
}
