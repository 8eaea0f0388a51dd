package io.rebate.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Problem;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class CursorFuzzTest {
  /** As a cursor or within one, any text is a 400, or a position whose own cursor leads back. */
  @MethodSource
  @FuzzTest(maxDuration = "30s")
  void everyKind(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    for (String cursor : List.of(text, Paging.cursorAfter(text))) {
      check(cursor, Long::valueOf, String::valueOf);
      check(cursor, name -> name, name -> name);
      check(cursor, Positions::order, Positions::of);
      check(cursor, Positions::timed, Positions::of);
      check(cursor, Positions::binding, Positions::of);
    }
  }

  static Stream<byte[]> everyKind() {
    return Stream.of("17", "MTc", "jd\n订单", "jd\nA\n1794326407000", "jd\nsub:1\n0")
        .map(text -> text.getBytes(UTF_8));
  }

  private static <P> void check(
      String cursor, Function<String, P> parser, Function<P, String> writer) {
    P position;
    try {
      position = new Paging(1, cursor).after(parser, null);
    } catch (Problem refusal) {
      assertThat(refusal.code()).isEqualTo("invalid_parameter");
      return;
    }
    String next = new Paging(1, null).page(List.of(position, position), writer).next();
    assertThat(new Paging(1, next).after(parser, null)).isEqualTo(position);
  }
}
