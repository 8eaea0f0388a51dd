package io.rebate.store.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.format.Networks;
import io.rebate.core.imports.Line;
import io.rebate.core.imports.LineReader;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class NumberedTest {
  /** MySQL keeps it. If it changed, an import that is run again would have its lines refused. */
  @Test
  void aLinesDigestStaysWhatItWas() {
    String order =
        """
        {"type": "order", "network": "native", "orderId": "A", "userId": "7", "status": "paid",
         "paidFen": 900, "commissionFen": 90, "title": "茶🍵", "creditedFen": 0,
         "createdAt": "2024-11-11T00:00:00.5+08:00", "modifiedAt": "2024-11-11T00:00:01+08:00",
         "terms": {"shareBps": 5000, "hold": "P15D"}}
        """;
    Line line = new LineReader(Networks.DEFAULT).read(order.getBytes(UTF_8), Instant.now());

    assertThat(Numbered.of(line, null).digest()).isEqualTo(1235125267211962378L);
  }
}
