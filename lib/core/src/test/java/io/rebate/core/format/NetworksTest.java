package io.rebate.core.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworksTest {
  @Test
  void namesShareFormats() {
    Networks networks = Networks.parse(" taobao, douyin = native,tb-2=taobao,");
    assertThat(networks.find("douyin")).contains(new Network("douyin", Format.NATIVE));
    assertThat(networks.find("jd")).isEmpty();
    assertThat(networks).hasToString("taobao,douyin=native,tb-2=taobao");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          douyin       | is not a format
          a=xml        | is not a format
          jd,jd=native | named twice
          a:b=native   | lower-case letters
          a.b=native   | lower-case letters
          =native      | lower-case letters
          ,            | at least one
          """)
  void wrongListSaysWhy(String list, String why) {
    assertThatThrownBy(() -> Networks.parse(list)).hasMessageContaining(why);
  }
}
