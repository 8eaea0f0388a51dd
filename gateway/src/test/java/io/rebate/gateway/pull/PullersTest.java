package io.rebate.gateway.pull;

import static io.rebate.gateway.pull.Rig.call;
import static io.rebate.gateway.pull.Rig.metrics;
import static io.rebate.gateway.pull.Rig.status;
import static io.rebate.gateway.pull.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.rebate.gateway.Gateway;
import io.rebate.gateway.pull.Book.Entry;
import io.rebate.store.pull.Cursors.Pass;
import io.rebate.store.pull.FeedId;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** The pullers within a gateway, as its operator sees them. */
class PullersTest {
  @Test
  void aFirstStartBeginsAtNowAndALeavingGatewayHandsOver() throws Exception {
    var pdd = new PddStandIn();
    Entry before = pdd.orders.add(Book.now() - 600, Book.now() - 600);

    try (var rig = new Rig(pdd).withTopics().withTables()) {
      rig.values.put("pull.lease", "PT10M");
      Gateway first = rig.startGateway();
      pdd.orders.add(Book.now(), Book.now());
      until(() -> status(first).at("/feeds/0/puller").isString());
      JsonNode puller = status(first).at("/feeds/0/puller");
      Gateway second = rig.startGateway();
      until(() -> rig.stale(pdd).size() == 1);
      until(() -> metrics(second).matches("(?s).*rebate_pull_lag_seconds\\S+ \\d\\.0.*"));
      assertThat(metrics(second)).doesNotContain("rebate_pull_calls");

      first.close();
      pdd.orders.add(Book.now(), Book.now());
      until(() -> rig.stale(pdd).size() == 1);

      assertThat(rig.stale(pdd)).containsExactly(before);
      assertThat(status(second).at("/feeds/0/puller")).isNotEqualTo(puller);
    }
  }

  @Test
  void eachLaterPassFindsTheRowsThatAppearedBehindTheOneBefore() throws Exception {
    var pdd = new PddStandIn();
    long start = Book.now() - 600;

    try (var rig = new Rig(pdd).withTopics().withTables()) {
      rig.downSince(start);
      var feed = new FeedId("pdd", "orders");
      rig.cursors().advance(feed, Pass.FIRST, Instant.now());
      rig.cursors().advance(feed, Pass.SECOND, Instant.ofEpochSecond(start + 200));
      rig.values.put("pull.second-pass", "PT2M");
      rig.values.put("pull.last-pass", "PT7M");
      pdd.orders.add(start, start + 100);
      pdd.orders.add(start, start + 400);
      Entry notYetDue = pdd.orders.add(start, start + 560);
      rig.startGateway();

      until(() -> rig.stale(pdd).size() == 1);

      assertThat(rig.stale(pdd)).containsExactly(notYetDue);
    }
  }

  @Test
  void anOldWindowThatKeepsFailingHoldsNoOtherPassBack() throws Exception {
    var pdd = new PddStandIn();
    long start = Book.now() - 6 * 3600;
    pdd.failsBefore = start + 60;
    try (var rig = new Rig(pdd).withTopics().withTables()) {
      rig.downSince(start);
      var feed = new FeedId("pdd", "orders");
      rig.cursors().advance(feed, Pass.FIRST, Instant.now());
      rig.cursors().advance(feed, Pass.LAST, Instant.ofEpochSecond(start + 120));
      rig.values.put("pull.backoff", "PT10M");
      pdd.orders.add(start, start + 600);
      Gateway gateway = rig.startGateway();
      until(() -> status(gateway).at("/feeds/0/fault").isObject());

      pdd.orders.add(Book.now() - 2, Book.now() - 2);

      until(() -> rig.stale(pdd).isEmpty());
      assertThat(status(gateway).at("/feeds/0/fault/message").asString()).contains("50000");
    }
  }

  @Test
  void aGatewayThatCannotReachTheNetworkHandsItsLeaseToOneThatCan() throws Exception {
    var pdd = new PddStandIn();
    try (var rig = new Rig(pdd).withTopics().withTables();
        var broken = new PddStandIn()) {
      broken.failsBefore = Long.MAX_VALUE;
      rig.values.put("pull.lease", "PT2S");
      rig.values.putAll(broken.settings());
      Gateway cutOff = rig.startGateway();
      until(() -> status(cutOff).at("/feeds/0/fault").isObject());
      rig.values.putAll(pdd.settings());
      rig.startGateway();

      pdd.orders.add(Book.now(), Book.now());

      until(() -> rig.stale(pdd).isEmpty());
    }
  }

  @Test
  void theCursorWaitsForKafka() throws Exception {
    var jd = new JdStandIn();
    long start = Book.now() - 600;
    jd.orders.add(start, start + 5);

    try (var rig = new Rig(jd).withTables()) {
      rig.downSince(start);
      rig.values.put("kafka.timeout", "PT1S");
      Gateway gateway = rig.startGateway();
      until(() -> jd.events.count("page") > 2);

      JsonNode feed = status(gateway).at("/feeds/0");
      assertThat(feed.at("/fault/message").asString()).contains("Kafka");
      assertThat(feed.get("lagSeconds").asLong()).isGreaterThanOrEqualTo(600);

      rig.values.remove("kafka.timeout");
      rig.withTopics();
      until(() -> rig.stale(jd).isEmpty());
    }
  }

  @Test
  void badCredentialsShowEverywhereInTheNetworksWordsAndStopNothingElse() throws Exception {
    var taobao = new TaobaoStandIn();
    var pdd = new PddStandIn();
    var log = new ListAppender<ILoggingEvent>();
    var logger = (Logger) LoggerFactory.getLogger(Puller.class);
    log.start();
    logger.addAppender(log);

    try (var rig = new Rig(taobao, pdd).withTopics().withTables()) {
      String secret = pdd.secret;
      pdd.secret = "another";
      pdd.orders.add(Book.now() - 2, Book.now() - 2);
      taobao.orders.add(Book.now() - 2, Book.now() - 2);
      Gateway gateway = rig.startGateway();
      until(
          () -> metrics(gateway).contains("rebate_pull_denied{feed=\"orders\",network=\"pdd\"} 1"));

      JsonNode fault = status(gateway).at("/feeds/0/fault");
      assertThat(fault.get("kind").asString()).isEqualTo("denied");
      assertThat(fault.get("message").asString()).contains("20004", "签名错误");
      assertThat(call(gateway, "POST", "/v1/callbacks/pdd", "[{}]").statusCode()).isEqualTo(202);
      until(() -> rig.stale(taobao).isEmpty());

      pdd.secret = secret;
      until(() -> rig.stale(pdd).isEmpty() && status(gateway).at("/feeds/0/fault").isNull());
      gateway.close();
      assertThat(log.list)
          .map(ILoggingEvent::getFormattedMessage)
          .noneMatch(line -> line.contains(secret))
          .filteredOn(line -> line.contains("pdd orders denied") && line.contains("签名错误"))
          .hasSize(1);
    } finally {
      logger.detachAppender(log);
    }
  }

  @Test
  void downtimeBeyondNinetyDaysStaysOnShowUntilTheOperatorClosesIt() throws Exception {
    var pdd = new PddStandIn();
    long start = Book.now() - 100 * 86_400;
    pdd.orders.add(start, start + 11 * 86_400);

    try (var rig = new Rig(pdd).withTopics().withTables()) {
      rig.downSince(start);
      Gateway gateway = rig.startGateway();
      until(() -> rig.stale(pdd).isEmpty());
      until(() -> metrics(gateway).contains("rebate_pull_gaps{feed=\"orders\",network=\"pdd\"} 1"));

      JsonNode gap = status(gateway).at("/gaps/0");
      assertThat(gap.get("cause").asString()).isEqualTo("expired");
      assertThat(Instant.parse(gap.get("from").asString()).getEpochSecond())
          .isBetween(start - 20, start);
      String path = "/v1/pulls/gaps/" + gap.get("id").asString();
      assertThat(call(gateway, "DELETE", path, "").statusCode()).isEqualTo(204);
      assertThat(call(gateway, "DELETE", path + "0", "").statusCode()).isEqualTo(404);
      assertThat(status(gateway).get("gaps")).isEmpty();
    }
  }

  @Test
  void aCrowdedSecondIsSweptByCreationTimeAndItsGapCloses() throws Exception {
    var jd = new JdStandIn();
    long crowded = Book.now() - 89 * 86_400;
    PagingTest.fill(jd, 5100, crowded - 7200, crowded);
    PagingTest.fill(jd, 5100, crowded - 60, crowded);

    try (var rig = new Rig(jd).withTopics().withTables()) {
      // The last pass meets it at once, so the sweep has only a day to read.
      rig.downSince(crowded - 10);
      var feed = new FeedId("jd", "orders");
      rig.cursors().advance(feed, Pass.FIRST, Instant.now());
      rig.cursors().advance(feed, Pass.SECOND, Instant.now());
      Gateway gateway = rig.startGateway();

      until(() -> rig.stale(jd).isEmpty() && status(gateway).get("gaps").isEmpty());

      assertThat(jd.events).contains("too full");
    }
  }
}
