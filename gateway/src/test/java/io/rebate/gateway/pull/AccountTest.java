package io.rebate.gateway.pull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.rebate.core.format.Format;
import io.rebate.service.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Makes no call. The signatures are the examples in the networks' own documentation. */
class AccountTest {
  @Test
  void signsTaobaosExample() {
    String form =
        "method=taobao.item.seller.get&app_key=12345678&session=test&format=json&v=2.0"
            + "&timestamp=2016-01-01 12:00:00&sign_method=md5"
            + "&fields=num_iid,title,nick,price,num&num_iid=11223344";

    assertThat(Signature.of(fields(form), "helloworld"))
        .isEqualTo("66987CB115214E59E6EC978214934FB8");
  }

  @Test
  void signsPinduoduosExample() {
    String form =
        "type=pdd.order.number.list.get&client_id=1&timestamp=1480411125&data_type=XML"
            + "&access_token=asd78172s8ds9a921j9qqwda12312w1w21211"
            + "&page_size=10&page=1&order_status=1";

    assertThat(Signature.of(fields(form), "testSecret"))
        .isEqualTo("E4DE3ED21002510DED352819E7AE6775");
  }

  @Test
  void signsJdsExample() {
    String form =
        """
        method=jingdong.pop.order.search&v=2.0&app_key=yourappkey&access_token=yourtoken\
        &timestamp=2021-05-07 09:20:39.683+0800&360buy_param_json={"end_date":null,\
        "optional_fields":null,"order_state":"WAIT_SELLER_STOCK_OUT","page":"1",\
        "page_size":"200","start_date":null}\
        """;

    assertThat(Signature.of(fields(form), "yourappSecret"))
        .isEqualTo("D70825340F4084360B9362B60DFD7930");
  }

  @Test
  void theDefaultEndpointsAreHttps() {
    assertThat(List.of(TaobaoFeed.URL, PddFeed.URL, JdFeed.URL))
        .allMatch(url -> url.startsWith("https://"));
  }

  @ParameterizedTest
  @CsvSource({
    "pull.jd.key=k, REBATE_PULL_JD_SECRET",
    "pull.jd.secret=hush, REBATE_PULL_JD_KEY",
    "pull.jd.key=k&pull.jd.secret=hush&pull.jd.url=127.0.0.1/hush, REBATE_PULL_JD_URL",
    "pull.jd.key=k&pull.jd.secret=hush&networks=pdd, must list jd"
  })
  void aWrongSettingIsNamedWithoutTheSecret(String given, String message) {
    var values = new HashMap<>(fields(given));
    values.putIfAbsent("pull.jd.url", "http://127.0.0.1:1/");

    assertThatThrownBy(() -> Account.find(Settings.of(values), Format.JD))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
  }

  private static Map<String, String> fields(String form) {
    return Splitter.on('&').withKeyValueSeparator('=').split(form);
  }
}
