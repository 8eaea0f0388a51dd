package io.rebate.gateway.pull;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.format.PayloadException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers that come with status 200 and are no page. */
class BadAnswersTest {
  private static final List<String> FROM_ANYONE =
      List.of(
          "",
          "{}",
          "[]",
          "null",
          "{'code':0}",
          "{'message':'upstream'}",
          "<html>",
          " ".repeat(8_000_001));
  private static final Map<String, List<String>> FROM_THE_NETWORK =
      Map.of(
          "taobao",
          List.of(
              "{'error_response':{'code':15,'msg':'Remote service error'}}",
              "{'tbk_order_details_get_response':{'request_id':'1'}}",
              "{'tbk_order_details_get_response':{'data':{'results':{'renamed':[{'trade_id':'1'}]}}}}"),
          "pdd",
          List.of(
              "{'error_response':{'error_code':50000,'error_msg':'系统内部错误'}}",
              "{'order_list_get_response':{'total_count':0,'order_list':[\n{'order_sn':'1'}\n"),
          "jd",
          List.of(
              "{'jd_union_open_order_row_query_responce':{'code':'0'}}",
              JdStandIn.result("'code':500,'message':'服务端异常'"),
              JdStandIn.result("'message':'?'")));

  private final long start = Book.now() - 3600;

  @ParameterizedTest
  @ValueSource(strings = {"taobao", "pdd", "jd"})
  void noneIsTakenForAnEmptyPage(String name) throws PayloadException {
    StandIn network = Rig.standIn(name);
    network.orders.add(start, start);
    // Together they stay within the attempts that a window gets.
    List<String> answers = new ArrayList<>(FROM_ANYONE);
    answers.addAll(FROM_THE_NETWORK.get(name));
    network.scripted.addAll(answers);
    network.scripted.addAll(Collections.nCopies(3, network.throttled()));

    try (var rig = new Rig(network).withTopics()) {
      assertThat(rig.backfill(start, start)).isEqualTo(new Backfill.Result(1, 0, List.of()));
      assertThat(rig.stale(network)).isEmpty();
    }
  }

  @Test
  void throttlingIsWaitedOutButAFailureThatLastsIsNot() {
    var pdd = new PddStandIn();
    pdd.orders.add(start, start);

    try (var rig = new Rig(pdd).withTopics()) {
      rig.values.put("pull.backoff", "PT0.001S");
      pdd.scripted.addAll(Collections.nCopies(16, pdd.throttled()));
      assertThat(rig.backfill(start, start).accepted()).isEqualTo(1);

      pdd.scripted.addAll(Collections.nCopies(16, FROM_THE_NETWORK.get("pdd").get(0)));
      assertThat(rig.backfill(start, start).unread())
          .singleElement()
          .asString()
          .contains("stopped at", "系统内部错误");
    }
  }

  @Test
  void aBadRowBecomesADeadLetterAndHoldsNothingUp() throws PayloadException {
    var jd = new JdStandIn();
    jd.scripted.add(JdStandIn.result("'code':200,'data':[{'id':'1','validCode':99}]"));

    try (var rig = new Rig(jd).withTopics()) {
      assertThat(rig.backfill(start, start)).isEqualTo(new Backfill.Result(0, 1, List.of()));
      assertThat(rig.stale(jd)).isEmpty();
      assertThat(rig.refused).isEqualTo(1);
    }
  }

  @Test
  void aSecretThatTheNetworkQuotesIsHiddenEvenWhereTheWordsAreCut() {
    var pdd = new PddStandIn();
    pdd.scripted.add(pdd.badSignature(pdd.secret + "x".repeat(120) + pdd.secret));

    try (var rig = new Rig(pdd).withTopics()) {
      assertThat(rig.backfill(start, start).unread())
          .singleElement()
          .asString()
          .contains("20004")
          .doesNotContain(pdd.secret.substring(0, 4));
    }
  }
}
