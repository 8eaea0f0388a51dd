package io.rebate.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class InvalidJsonTest {
  record Amount(long fen) {}

  @Test
  void namesTheFaultWithoutTheParsersAdvice() {
    assertThatThrownBy(() -> Json.read("{\"fen\": NaN}".getBytes(UTF_8), Amount.class))
        .isInstanceOf(InvalidJson.class)
        .hasMessage("not JSON: Non-standard token 'NaN'");
  }
}
