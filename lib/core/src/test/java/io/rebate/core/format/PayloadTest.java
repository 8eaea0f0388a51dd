package io.rebate.core.format;

import static io.rebate.core.format.Fixtures.ALL;
import static io.rebate.core.format.Fixtures.JD;
import static io.rebate.core.format.Fixtures.NATIVE;
import static io.rebate.core.format.Fixtures.NOW;
import static io.rebate.core.format.Fixtures.TAOBAO;
import static io.rebate.core.format.Fixtures.bytes;
import static io.rebate.core.format.Fixtures.failure;
import static io.rebate.core.format.Fixtures.network;
import static io.rebate.core.format.Fixtures.quoted;
import static io.rebate.core.format.Fixtures.read;
import static io.rebate.core.format.Fixtures.verdicts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rebate.core.format.PayloadException.Kind;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          TAOBAO | [ROW, ROW]
          TAOBAO | {'tbk_order_details_get_response':{'data':{'results':{'publisher_order_dto':[ROW,ROW]}}}}
          TAOBAO | {'tbk_sc_order_details_get_response':{'data':{'results':{'publisher_order_dto':[ROW,ROW]}}}}
          TAOBAO | {'tbk_order_refund_get_response':{'data':{'result':{'publisher_refund_order_d_t_o':[ROW,ROW]}},'result_code':200}}
          TAOBAO | {'time':1,'code':0,'msg':'成功','data':{'results':[ROW,ROW]}}
          TAOBAO | {'code':1,'data':[ROW,ROW]}
          TAOBAO | [{'data':{'results':[ROW]}},{'data':{'results':{}}},[ROW]]
          PDD    | {'order_list_get_response':{'total_count':2,'order_list':[ROW,ROW]}}
          PDD    | {'order_detail_response':ROW}{'order_detail_response':ROW}
          JD     | {'errorCode':'200','success':true,'data':{'code':200,'data':{'result':[ROW,ROW]}}}
          JD     | {'jd_union_open_order_row_query_response':{'queryResult':{'code':'200','data':{'orderRowResp':[ROW,ROW]}}}}
          NATIVE | ROW ROW
          """)
  void findsRowsInEveryEnvelope(Format format, String envelope) {
    String row =
        ALL.stream().filter(draft -> draft.format() == format).findFirst().orElseThrow().toString();
    assertThat(read(format, envelope.replace("ROW", row)).rows())
        .hasSize(2)
        .hasOnlyElementsOfType(Row.Accepted.class)
        .allSatisfy(found -> assertThat(found.bytes()).isEqualTo(bytes(row)));
  }

  @Test
  void opensThePageThatJdQuotes() {
    Payload payload = read(Format.JD, jdGateway("{'code':200,'data':[" + JD + "],'hasMore':true}"));
    assertThat(payload.rows())
        .singleElement()
        .extracting(Row::bytes)
        .isEqualTo(bytes(JD.toString()));
    assertThat(payload.page().hasMore()).isTrue();
    assertThat(read(Format.JD, jdGateway("{'code':200,'message':'success'}")).rows()).isEmpty();
    assertThat(failure(Format.JD, jdGateway("{'code':429,'message':'慢点'}")).networkError())
        .isEqualTo(new NetworkError("429", "", "慢点"));
    assertThat(failure(Format.JD, jdGateway("{'code':200,'data':[")).kind())
        .isEqualTo(Kind.NOT_JSON);
  }

  private static String jdGateway(String page) {
    return "{'jd_union_open_order_row_query_responce':{'code':'0','queryResult':"
        + quoted(page)
        + "}}";
  }

  @Test
  void emptyPagesKeepTheirPaging() {
    assertThat(
            read(
                Format.TAOBAO,
                "{'code':0.0,'data':{'has_next':true,'results':{},'position_index':'1_|2_'}}"))
        .isEqualTo(new Payload(List.of(), new Payload.Page("1_|2_", true, null)));
    for (String list : List.of("", ",'order_list':null", ",'order_list':[]")) {
      assertThat(read(Format.PDD, "{'order_list_get_response':{'total_count':7" + list + "}}"))
          .isEqualTo(new Payload(List.of(), new Payload.Page(null, null, 7L)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{'message':'Bad gateway'}",
        "{'data':{'tradeId':'1'}}",
        "{'data':'U2VjcmV0'}",
        "{'code':0,'data':{'has_next':false,'list':[{'trade_id':'1'}]}}",
        "{'request_id':'r','tradeId':'1'}"
      })
  void unknownShapeIsNoEmptyPage(String json) {
    assertThat(verdicts(Format.TAOBAO, json)).containsExactly("trade_id is missing");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          TAOBAO | error 15 (2007): Remote; 太长 | {'error_response':{'code':15,'msg':'Remote','sub_code':'2007','sub_msg':'太长'}}
          TAOBAO | error 500 (9): busy | {'tbk_order_refund_get_response':{'result_code':500,'biz_error_code':9,'biz_error_desc':'busy'}}
          TAOBAO | error -1: no quota | {'code':-1,'msg':'no quota','data':{'left':0}}
          PDD    | error 20004: 签名 | {'error_response':{'error_msg':'签名','sub_msg':'签名','sub_code':null,'error_code':20004}}
          JD     | error 21: 无效; Invalid | {'error_response':{'code':'21','zh_desc':'无效','en_desc':'Invalid'}}
          JD     | an error: down | {'success':false,'errorMessage':'down','data':null}
          """)
  void errorKeepsTheNetworksWords(Format format, String words, String json) {
    assertThat(failure(format, json))
        .hasMessage("the network answered with " + words)
        .returns(Kind.NETWORK_ERROR, PayloadException::kind);
  }

  @Test
  void badRowStopsNoOther() {
    assertThat(
            verdicts(
                Format.TAOBAO,
                "["
                    + TAOBAO.with("pub_share_pre_fee", "9".repeat(5000))
                    + ",null,{'error_response':{'code':7}},"
                    + TAOBAO
                    + "]"))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("pub_share_pre_fee is too long for a number"),
            second -> assertThat(second).startsWith("a row must be a JSON object"),
            third -> assertThat(third).endsWith("error 7"),
            fourth -> assertThat(fourth).isEqualTo("accepted"));
  }

  @Test
  void lineCutAnywhereStopsNoOther() {
    String row = NATIVE.toString();
    for (int cut = 1; cut < row.length(); cut++) {
      String broken = row.substring(0, cut);
      assertThat(verdicts(Format.NATIVE, String.join("\n", broken, row, broken, row, broken)))
          .map(verdict -> verdict.substring(0, 8))
          .containsExactly("not JSON", "accepted", "not JSON", "accepted", "not JSON");
    }
  }

  @Test
  void readsFilesAsPeopleSaveThem() {
    String indented = NATIVE.toString().replace(",", ",\r\n  ");
    assertThat(verdicts(Format.NATIVE, "\uFEFF" + indented + "\r\n\r\n" + indented))
        .containsExactly("accepted", "accepted");
    assertThat(verdicts(Format.NATIVE, "\uFEFF" + NATIVE + "\r\n\r\n\uFEFF" + NATIVE + "\r\n"))
        .containsExactly("accepted", "accepted");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " \n",
        "order=1",
        "<html>\n<p>502</p>\n</html>",
        "[ROW,",
        "[\nROW,\nROW",
        "{\n'data':[\nROW\n]",
        "ROW,"
      })
  void brokenDocumentIsNotJson(String json) {
    assertThat(failure(Format.JD, json.replace("ROW", JD.toString())))
        .hasMessageStartingWith("not JSON")
        .hasMessageNotContaining("Source")
        .returns(Kind.NOT_JSON, PayloadException::kind);
  }

  @Test
  void recordWithoutValueIsNotJson() {
    assertThatThrownBy(() -> network(Format.JD).read(null, NOW))
        .hasMessage("not JSON: the payload is empty");
  }

  @Test
  void aRecordDatedInMicrosecondsAdmitsNoOrderDatedInMilliseconds() throws PayloadException {
    long millis = NOW.toEpochMilli();
    String row = "{'order_sn': 'A', 'order_status': -1, 'order_create_time': " + millis + "}";

    Payload payload = network(Format.PDD).read(bytes(row), Instant.ofEpochMilli(millis * 1000));

    assertThat(Fixtures.verdict(payload.rows().get(0)))
        .startsWith("order_create_time is more than a day in the future");
  }

  @Test
  void refusesWhatIsPastALimit() {
    String row = NATIVE + "\n";
    assertThat(read(Format.NATIVE, row.repeat(Payload.MAX_ROWS)).rows()).hasSize(Payload.MAX_ROWS);
    assertThat(
            List.of(
                row.repeat(Payload.MAX_ROWS + 1),
                "[" + "1,".repeat(Payload.MAX_ROWS) + "1]",
                row + " ".repeat(Payload.MAX_BYTES),
                "{'" + "x".repeat(Payload.MAX_FIELD_NAME_BYTES + 1) + "':1}",
                "[".repeat(100_000)))
        .allSatisfy(
            json -> assertThat(failure(Format.NATIVE, json).kind()).isEqualTo(Kind.TOO_LARGE));
    assertThat(verdicts(Format.NATIVE, row + "[".repeat(100)).get(1)).contains("nesting depth");
  }
}
