package io.rebate.core.imports;

import static io.rebate.core.format.Storable.assertPrintable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.rebate.core.Limits;
import io.rebate.core.format.Networks;
import io.rebate.core.format.Storable;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class LineFuzzTest {
  private static final LineReader READER = new LineReader(Networks.DEFAULT);

  /** A line is refused with a reason, or all of it fits the tables. */
  @MethodSource
  @FuzzTest(maxDuration = "30s")
  void line(byte[] json) {
    Line line;
    try {
      line = READER.read(json, Storable.NOW);
    } catch (IllegalArgumentException refusal) {
      assertThat(refusal.getMessage()).isNotBlank().doesNotContain("Cannot invoke");
      return;
    }
    assertPrintable(line.subject().name(), Limits.TAG_BYTES, "the subject");
    Line.Money money = line.money();
    assertThat(money.userId() == null || money.userId() > 0).isTrue();
    assertThat(money.openingFen()).isBetween(-Limits.MAX_FEN, 2 * Limits.MAX_FEN);
    assertThat(money.creditedFen()).isBetween(0L, Limits.MAX_FEN);
    if (line instanceof Line.OldOrder order) {
      assertThat(order.facts().snapshot()).isNotNull();
      Storable.assertStorable(order.facts(), "the order");
      if (order.owner() != null) {
        assertPrintable(order.owner().terms().ruleId(), Limits.ID_BYTES, "the rule");
      }
    } else if (line instanceof Line.OpenWithdrawal withdrawal) {
      assertPrintable(withdrawal.payee().method(), Limits.ID_BYTES, "the method");
      assertPrintable(withdrawal.payee().account(), Limits.REFERENCE_BYTES, "the account");
      assertPrintable(withdrawal.payee().name(), Limits.REFERENCE_BYTES, "the name");
    } else if (line instanceof Line.Opening opening) {
      assertThat(opening.entries())
          .allMatch(e -> e.amountFen() > 0 && e.amountFen() <= Limits.MAX_FEN);
    }
  }

  static Stream<byte[]> line() {
    String order =
        "{'type':'order','network':'taobao','orderId':'A','status':'confirmed','paidFen':88,"
            + "'createdAt':'2025-10-02T20:15:00+08:00','modifiedAt':'2025-10-06T01:30:00Z'";
    return Stream.of(
            "{'type':'user','userId':'42','level':'vip','blocked':false}",
            "{'type':'binding','network':'jd','tag':'sub:1','userId':42,'from':'2025-01-01T00:00:00Z'}",
            "{'type':'balance','userId':42,'availableFen':-1830,'withdrawnFen':250.0}",
            "{'type':'withdrawal','id':'W','userId':42,'amountFen':50,'status':'approved',"
                + "'payee':{'method':'alipay','account':'a@example.com','name':'示例'}}",
            order + "}",
            order
                + ",'userId':42,'tag':'relation:1','disputed':true,'commissionFen':44,'creditedFen':22,"
                + "'terms':{'ruleId':'old','shareBps':5000,'capFen':30,'hold':'P15D'},'refunds':[{"
                + "'refundId':'R','status':'succeeded','commissionFen':4,'modifiedAt':'2025-10-07T00:00:00Z'}]}")
        .map(json -> json.replace('\'', '"').getBytes(UTF_8));
  }
}
