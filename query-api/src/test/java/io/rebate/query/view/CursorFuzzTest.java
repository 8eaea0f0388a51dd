package io.rebate.query.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Problem;
import io.rebate.store.read.OrderPosition;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class CursorFuzzTest {
  /** Redis pages by the text and MySQL by the position, so the two must be one and the same. */
  @MethodSource
  @FuzzTest(maxDuration = "30s")
  void orderList(byte[] bytes) {
    String place = new String(bytes, UTF_8);
    try {
      OrderPosition position =
          new Paging(1, Paging.cursorAfter(place)).after(Listed::position, null);
      assertThat(Listed.place(position)).isEqualTo(place);
    } catch (Problem refusal) {
      assertThat(refusal.code()).isEqualTo("invalid_parameter");
    }
  }

  static Stream<byte[]> orderList() {
    String start = Listed.place(OrderPosition.LOWEST);
    return Stream.of(
            start,
            start + "ff",
            Listed.place(OrderPosition.HIGHEST),
            Listed.place(new OrderPosition(1_794_326_407_000L, "jd", "订单1")))
        .map(place -> place.getBytes(UTF_8));
  }
}
