package io.rebate.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rebate.core.format.Networks;
import io.rebate.core.money.Owner;
import io.rebate.core.money.Terms;
import io.rebate.core.order.Flag;
import io.rebate.core.order.OrderKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LineReaderTest {
  private static final String ORDER =
      "{'type':'order','network':'taobao','orderId':4100000000000000001,'status':'paid','paidFen':'900',"
          + "'createdAt':'2024-11-11 00:00:07','modifiedAt':'2024-11-11T00:00:07+08:00'";
  private static final String OWNED = ORDER + ",'userId':7,'terms':{'shareBps':5000,'hold':'P7D'}";

  @Test
  void anOrderIsANativeRowWithItsTermsAndTaobaosFlagIsStuck() {
    var order =
        (Line.OldOrder) read(OWNED + ",'creditedFen':'12','tag':'special:7','disputed':true}");

    assertThat(order.facts().key()).isEqualTo(new OrderKey("taobao", "4100000000000000001"));
    assertThat(order.facts().snapshot().flag()).isEqualTo(Flag.STUCK);
    assertThat(order.owner())
        .isEqualTo(
            new Owner(7, "special:7", new Terms(0, "imported", 5000, null, Duration.ofDays(7))));
    assertThat(order.creditedFen()).isEqualTo(12);
  }

  @Test
  void aWholeNumberMayHaveAPoint() {
    assertThat(read(OWNED.replace("5000", "5000.0") + ",'creditedFen':20000000.0}"))
        .isEqualTo(read(OWNED + ",'creditedFen':20000000}"));
  }

  @Test
  void aRefusalNamesItsCause() {
    String withdrawal = "{'type':'withdrawal','id':'W','userId':7,'amountFen':5,";
    Map.ofEntries(
            Map.entry("{'userId':7}", "type must be"),
            Map.entry("42", "must be one object"),
            Map.entry("null", "is null"),
            Map.entry("{'type':'user','userId':4100000000000000001.0}", "userId: must be a whole"),
            Map.entry("{'type':'user','userId':0}", "userId must be"),
            Map.entry("{'type':'user','userId':7,'levle':'vip'}", "levle: is not one of"),
            Map.entry("{'type':'balance','userId':7}", "availableFen must be"),
            Map.entry(
                "{'type':'balance','userId':7,'availableFen':12.5}",
                "availableFen: must be a whole"),
            Map.entry(
                "{'type':'binding','network':'tmall','tag':'t','userId':7}",
                "network is not one of"),
            Map.entry(withdrawal + "'status':'paying'}", "let a payment under way end"),
            Map.entry(
                withdrawal + "'status':'approved','payee':{'method':'alipay'}}", "payee.account"),
            Map.entry(OWNED + "}", "creditedFen even if it is 0"),
            Map.entry(OWNED + ",'creditedFen':-1}", "creditedFen must be"),
            Map.entry(
                OWNED.replace("5000", "10001") + ",'creditedFen':0}", "terms: shareBps must be"),
            Map.entry(ORDER + ",'creditedFen':5}", "need a userId"),
            Map.entry(ORDER + ",'comissionFen':5}", "comissionFen: is not one of"),
            Map.entry(
                ORDER + ",'refunds':[{'refundId':'R','status':'succeeded'}]}",
                "refunds[0]: commissionFen"),
            Map.entry(ORDER + ",'refunds':[null]}", "refunds"),
            Map.entry(ORDER + ",'title':'" + "x".repeat(70_000) + "'}", "over 65536 bytes"))
        .forEach((line, cause) ->
            assertThatThrownBy(() -> read(line), cause)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause));
  }

  private static Line read(String json) {
    return new LineReader(Networks.DEFAULT)
        .read(json.replace('\'', '"').getBytes(UTF_8), Instant.now());
  }
}
