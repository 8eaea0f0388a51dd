package io.rebate.query.tier;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.service.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OrderFilterTest {
  @Test
  void theDefaultFiftyMillionIdsTakeAboutSixtyMegabytes() {
    int ids = Settings.of(Map.of()).cache().bloomOrders();

    assertThat(ids).isEqualTo(50_000_000);
    assertThat(OrderFilter.empty(ids).serializedSize()).isBetween(59_000_000L, 61_000_000L);
  }
}
