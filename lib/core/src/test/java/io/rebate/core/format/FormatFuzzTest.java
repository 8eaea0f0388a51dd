package io.rebate.core.format;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each reader to {@link GarbageTest}'s properties, on inputs that a fuzzer steers. */
class FormatFuzzTest {
  @MethodSource
  @FuzzTest(maxDuration = "30s")
  void taobao(byte[] payload) {
    GarbageTest.check(Format.TAOBAO, payload, "the input");
  }

  static Stream<byte[]> taobao() {
    return seeds(
        Format.TAOBAO,
        "{'tbk_order_details_get_response':{'data':{'has_next':true,'position_index':'p',"
            + "'results':{'publisher_order_dto':[%s]}}}}",
        "{'error_response':{'code':15,'sub_code':'2007','sub_msg':'window'}}");
  }

  @MethodSource
  @FuzzTest(maxDuration = "30s")
  void pdd(byte[] payload) {
    GarbageTest.check(Format.PDD, payload, "the input");
  }

  static Stream<byte[]> pdd() {
    return seeds(
        Format.PDD,
        "{'order_list_get_response':{'total_count':1,'order_list':[%s]}}",
        "{'error_response':{'error_code':70031,'error_msg':'slow down'}}");
  }

  @MethodSource
  @FuzzTest(maxDuration = "30s")
  void jd(byte[] payload) {
    GarbageTest.check(Format.JD, payload, "the input");
  }

  static Stream<byte[]> jd() {
    String page = "{'code':200,'hasMore':false,'data':[" + Fixtures.JD + "]}";
    return seeds(
        Format.JD,
        "{'jd_union_open_order_row_query_responce':{'code':'0','queryResult':"
            + Fixtures.quoted(page)
            + "}}",
        "{'code':429,'message':'slow down'}");
  }

  @MethodSource
  @FuzzTest(maxDuration = "30s")
  void own(byte[] payload) {
    GarbageTest.check(Format.NATIVE, payload, "the input");
  }

  static Stream<byte[]> own() {
    return seeds(
        Format.NATIVE,
        "{'orderId':1,'refundId':'R','status':'open','commissionFen':'2','modifiedAt':'2026-12-02T10:00:00.5Z'}",
        Fixtures.NATIVE
            .with("status", "'confirmed'")
            .with("confirmedAt", "'2026-11-12T00:00:00Z'")
            .with("tag", "'sub:9'")
            .with("parentId", "7")
            .with("title", "'茶\\ud83c\\udf75'")
            .with("disputed", true)
            .with("channel", "'live'")
            .toString());
  }

  private static Stream<byte[]> seeds(Format format, String... own) {
    return Stream.concat(Stream.of("%s", "[%s,%<s]", "\uFEFF%s\r\n\r\n%<s\n"), Stream.of(own))
        .flatMap(shape ->
            Fixtures.ALL.stream().filter(row -> row.format() == format).map(shape::formatted))
        .map(Fixtures::bytes);
  }
}
