package io.rebate.core.format;

import static io.rebate.core.format.Fixtures.JD;
import static io.rebate.core.format.Fixtures.NATIVE;
import static io.rebate.core.format.Fixtures.PDD;
import static io.rebate.core.format.Fixtures.TAOBAO;
import static io.rebate.core.format.Fixtures.TAOBAO_REFUND;
import static io.rebate.core.format.Fixtures.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.rebate.core.Limits;
import io.rebate.core.format.Fixtures.Draft;
import io.rebate.core.order.Attribution;
import io.rebate.core.order.Facts;
import io.rebate.core.order.Flag;
import io.rebate.core.order.Item;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Refund;
import io.rebate.core.order.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MappingTest {
  private static final Instant CREATED = Instant.parse("2026-11-10T16:00:07Z");
  private static final Instant PAID = Instant.parse("2026-11-10T16:01:00Z");
  private static final Instant MODIFIED = Instant.parse("2026-11-10T16:01:02Z");
  private static final Instant CONFIRMED = Instant.parse("2026-11-15T01:00:00Z");

  @Test
  void taobaoOrder() {
    Item item = new Item("kQ3x-9fT", "羊毛衫 🧶", "毛衣铺", "女装");
    assertThat(TAOBAO.with("relation_id", 52).with("special_id", "'61'").facts())
        .isEqualTo(
            Facts.of(
                new OrderKey("taobao", "4100200300400500601"),
                new Snapshot(
                    OrderStatus.PAID,
                    Flag.NONE,
                    12900,
                    580L,
                    CREATED,
                    MODIFIED,
                    null,
                    "4100200300400500600",
                    item,
                    "700100200300"),
                new Attribution(
                    null, List.of("special:61", "relation:52", "adzone:700100200300"))));
  }

  @Test
  void confirmedTaobaoOrderEarnsTheSettledFee() {
    Draft confirmed =
        TAOBAO.with("tk_status", 3).with("pub_share_fee", "5.1").with("refund_tag", 1);
    assertThat(confirmed.with("tk_earning_time", "'2026-11-15 09:00:00'").snapshot())
        .extracting(Snapshot::commissionFen, Snapshot::confirmedAt, Snapshot::flag)
        .containsExactly(445L, CONFIRMED, Flag.STUCK);
    assertThat(confirmed.snapshot().confirmedAt()).isEqualTo(MODIFIED);
    assertThat(confirmed.with("pub_share_fee", "'0'").snapshot().commissionFen()).isZero();
    assertThat(confirmed.without("pub_share_fee").snapshot().commissionFen()).isNull();
  }

  @Test
  void taobaoRefund() {
    Refund refund =
        new Refund("90017", Refund.Status.SUCCEEDED, 200, Instant.parse("2026-12-02T02:00:00Z"));
    assertThat(TAOBAO_REFUND.facts()).isEqualTo(Facts.of(TAOBAO.facts().key(), refund));
    assertThat(
            Stream.of(4, 11, 3, 12, 15)
                .map(code ->
                    TAOBAO_REFUND
                        .with("refund_status", code)
                        .facts()
                        .refunds()
                        .get(0)
                        .status()
                        .name()))
        .containsExactly("OPEN", "OPEN", "FAILED", "SUCCEEDED", "SUCCEEDED");
    Draft bare = TAOBAO_REFUND.without("tk_commission_fee_refund").without("tk_subsidy_fee_refund");
    assertThat(bare.verdict()).isEqualTo("tk_commission_fee_refund is missing");
    assertThat(bare.with("refund_status", 4).verdict()).isEqualTo("accepted");
  }

  @Test
  void pddOrder() {
    String id = "261111-100200300400500";
    assertThat(PDD.facts())
        .isEqualTo(
            Facts.of(
                new OrderKey("pdd", id),
                new Snapshot(
                    OrderStatus.PAID,
                    Flag.NONE,
                    2590,
                    233L,
                    CREATED,
                    MODIFIED,
                    null,
                    id,
                    new Item("5501", "保温杯", "77", "16"),
                    "1001_2002"),
                new Attribution(null, List.of("custom:u-9", "pid:1001_2002"))));
    assertThat(PDD.with("price_compare_status", 1).snapshot().commissionFen()).isZero();
    assertThat(PDD.with("return_status", 1).snapshot().flag()).isEqualTo(Flag.RAISED);
    assertThat(PDD.with("return_status", 2).snapshot().flag()).isEqualTo(Flag.NONE);
    assertThat(PDD.without("p_id").with("pid", "'1001_2002'").facts()).isEqualTo(PDD.facts());
    assertThat(
            PDD.with("order_status", 5)
                .with("order_verify_time", CONFIRMED.getEpochSecond())
                .snapshot()
                .confirmedAt())
        .isEqualTo(CONFIRMED);
  }

  @Test
  void pddCustomParametersGiveTheUidOrTheWholeText() {
    assertThat(
            Stream.of("{'uid':9100200300400500601}", "word", "{'sid':1}", "{oops", "", "0")
                .map(text ->
                    PDD.with("custom_parameters", quoted(text))
                        .facts()
                        .attribution()
                        .tags()
                        .get(0)))
        .containsExactly(
            "custom:9100200300400500601",
            "custom:word",
            "custom:{\"sid\":1}",
            "custom:{oops",
            "pid:1001_2002",
            "pid:1001_2002");
  }

  @Test
  void jdOrder() {
    assertThat(JD.facts())
        .isEqualTo(
            Facts.of(
                new OrderKey("jd", "9100200300400500601"),
                new Snapshot(
                    OrderStatus.PAID,
                    Flag.NONE,
                    1990,
                    115L,
                    CREATED,
                    MODIFIED,
                    null,
                    "3300440055006600",
                    new Item("10020030040050", "台灯", "88", null),
                    "4400550066"),
                new Attribution(null, List.of("sub:u_9", "position:4400550066"))));
    assertThat(
            JD.with("validCode", 17)
                .with("actualFee", "0.29")
                .with("finishTime", "'2026-11-15 09:00:00'")
                .with("skuFrozenNum", 2)
                .snapshot())
        .extracting(Snapshot::commissionFen, Snapshot::confirmedAt, Snapshot::flag)
        .containsExactly(29L, CONFIRMED, Flag.RAISED);
  }

  @Test
  void nativeOrderAndRefund() {
    Draft full =
        NATIVE
            .with("status", "'confirmed'")
            .with("confirmedAt", "'2026-11-15 09:00:00'")
            .with("disputed", true)
            .with("parentId", "'P1'")
            .with("itemId", 8888)
            .with("title", "'帽'")
            .with("shopId", "'77'")
            .with("categoryId", "'16'")
            .with("channel", "'live'")
            .with("tag", "'t'");
    assertThat(full.facts())
        .isEqualTo(
            Facts.of(
                new OrderKey("native", "N1"),
                new Snapshot(
                    OrderStatus.CONFIRMED,
                    Flag.RAISED,
                    12900,
                    645L,
                    CREATED,
                    MODIFIED,
                    CONFIRMED,
                    "P1",
                    new Item("8888", "帽", "77", "16"),
                    "live"),
                new Attribution(10086L, List.of("t"))));
    assertThat(full.with("status", "'invalid'").snapshot().confirmedAt()).isNull();
    assertThat(NATIVE.without("commissionFen").snapshot().commissionFen()).isNull();
    assertThat(NATIVE.with("refundId", "'R1'").with("status", "'failed'").facts().refunds())
        .containsExactly(new Refund("R1", Refund.Status.FAILED, 645, MODIFIED));
  }

  @ParameterizedTest
  @CsvSource({
    "UNPAID, 11, -1, -1 15 24",
    "PAID, 12, 0 1, 16",
    "RECEIVED, 14, 2, ''",
    "CONFIRMED, 3, 3 5, 17 18",
    "INVALID, 13, 4 8 10, 2 14 19 23 25 31 34 43",
    ", 0 1 15 4294967308, -2 6 9 11, -2 0 1 32 33 44"
  })
  void statusCodes(OrderStatus status, String taobao, String pdd, String jd) {
    assertStatus(TAOBAO, "tk_status", taobao, status);
    assertStatus(PDD, "order_status", pdd, status);
    assertStatus(JD, "validCode", jd, status);
  }

  private static void assertStatus(Draft row, String field, String codes, OrderStatus status) {
    for (String code : Splitter.on(' ').omitEmptyStrings().split(codes)) {
      if (status == null) {
        assertThat(row.with(field, code).verdict()).startsWith(field + " is not a known status");
      } else {
        assertThat(row.with(field, code).snapshot().status()).as(code).isEqualTo(status);
      }
    }
  }

  @Test
  void rowWithoutModificationTimeTakesItsLatestOtherTime() {
    assertThat(TAOBAO.without("modified_time").snapshot().modifiedAt()).isEqualTo(PAID);
    assertThat(PDD.with("order_modify_at", 0).snapshot().modifiedAt()).isEqualTo(PAID);
    assertThat(JD.without("modifyTime").snapshot().modifiedAt()).isEqualTo(CREATED);
  }

  @Test
  void orderThatEarnsNothingNeedsNoPaidAmount() {
    assertThat(TAOBAO.without("alipay_total_price").with("tk_status", 13).snapshot().paidFen())
        .isZero();
    assertThat(TAOBAO.without("alipay_total_price").verdict())
        .isEqualTo("alipay_total_price is missing");
  }

  @Test
  void numbersMayBeStringsAndIdsMayBeNumbers() {
    assertThat(TAOBAO.with("adzone_id", "700100200300.0").with("tk_status", "12.0").facts())
        .isEqualTo(TAOBAO.facts());
    assertThat(
            TAOBAO
                .with("trade_id", "4100200300400500601")
                .with("tk_status", "'12'")
                .with("pub_share_pre_fee", "645e-2")
                .facts())
        .isEqualTo(TAOBAO.facts());
    assertThat(NATIVE.with("userId", 10086).with("paidFen", "'12900'").facts())
        .isEqualTo(NATIVE.facts());
    assertThat(NATIVE.with("userId", Long.MAX_VALUE).facts().attribution().userId())
        .isEqualTo(Long.MAX_VALUE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-11-11 00:00:07",
        "2026-11-11T00:00:07",
        "2026-11-10t16:00:07z",
        "2026-11-10 16:00:07.0009+00:00",
        "2026-11-11T00:00:07+0800",
        "2026-11-10T12:30:07-03:30"
      })
  void timesWithoutAZoneAreChinese(String time) {
    assertThat(NATIVE.with("createdAt", quoted(time)).snapshot().createdAt()).isEqualTo(CREATED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          orderId    | null                      | is missing
          orderId    | ' '                       | is missing
          orderId    | true                      | must be text or a whole number
          orderId    | 4.1002003004005e18        | must be text or a whole number
          orderId    | 4100200300400500700.0     | must be text or a whole number
          orderId    | '4.1002E+18'              | has lost digits
          orderId    | ['A']                     | must be a single value
          orderId    | 'A\\n'                    | holds a control character
          orderId    | 'A\\ud83d'                | holds a control character or half a surrogate pair
          orderId    | '一二三四五六七八九十一二三四五六七八九十一二' | is longer than 64 bytes
          tag        | 'a\\u0000b'               | holds a control character
          tag        | 'claim:P1'                | starts with claim:
          status     | 'settled'                 | is not one of [unpaid, paid, received, confirmed, invalid]
          paidFen    | -1                        | is negative
          paidFen    | 12.5                      | has a fraction of a fen
          paidFen    | 100000000001              | is over the limit
          paidFen    | 1e999999999               | has an exponent out of range
          paidFen    | 1e-999999999              | has an exponent out of range
          paidFen    | '1,290'                   | is not a number
          userId     | 0                         | is not a positive whole number
          userId     | '9223372036854775808'     | is not a whole number of 64 bits
          disputed   | 'maybe'                   | is neither true nor false
          createdAt  | '2026-02-30 00:00:00'     | is not a time
          createdAt  | '11/11/2026'              | is not a time
          createdAt  | '1999-12-31T23:59:59Z'    | is before the year 2000
          modifiedAt | '2026-12-11T00:00:01Z'    | is more than a day in the future
          modifiedAt | '+999999999-12-31T23:59Z' | is more than a day in the future
          """)
  void refusalNamesFieldAndCause(String field, String value, String cause) {
    assertThat(NATIVE.with(field, value).verdict()).startsWith(field + " " + cause);
  }

  @Test
  void valuesAtTheLimitsAreAccepted() {
    assertThat(
            NATIVE
                .with("orderId", quoted("x".repeat(64)))
                .with("paidFen", Limits.MAX_FEN)
                .with("modifiedAt", "'2026-12-11T00:00:00Z'")
                .with("tag", quoted("t".repeat(255)))
                .verdict())
        .isEqualTo("accepted");
    assertThat(JD.with("subUnionId", quoted("t".repeat(252))).verdict())
        .startsWith("subUnionId is longer than 251 bytes");
  }

  @Test
  void fieldSentTwiceIsAmbiguous() {
    assertThat(NATIVE.with("paidFen", "1,'paidFen':2").verdict())
        .isEqualTo("paidFen appears twice");
  }

  @Test
  void wordsAreMendedRatherThanRefused() {
    Item item =
        TAOBAO
            .with("item_title", "'\\ud83d" + "🧶".repeat(200) + "'")
            .with("seller_shop_title", "'毛\\t衣'")
            .snapshot()
            .item();
    assertThat(item.title()).isEqualTo("�" + "🧶".repeat(119));
    assertThat(item.shopId()).isEqualTo("毛�衣");
  }
}
