package io.rebate.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {
  private static final String URL = "jdbc:mysql://u:s3cret@db/rebate";

  @Test
  void argumentsWinOverTheJobManagersEnvironment() {
    JobSettings settings =
        parse(
            "--kafka given:9092 --kafka.ssl.key.password -s3cret",
            Map.of(
                "REBATE_KAFKA", "other:9092",
                "REBATE_MYSQL_URL", URL,
                "REBATE_KAFKA_CLIENT_SECURITY_PROTOCOL", "SSL",
                "REBATE_ADMIN_KEY", "not for the jobs"));

    assertThat(settings.mysql().url()).isEqualTo(URL);
    assertThat(settings.kafka())
        .isEqualTo(
            Map.of(
                "bootstrap.servers", "given:9092",
                "security.protocol", "SSL",
                "ssl.key.password", "-s3cret"));
    assertThat(settings.toString()).doesNotContain("s3cret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --kafka k --mysql-url URL --netwroks x                   | unknown arguments: [netwroks]
          --kafka k --mysql-url URL stray                          | word 5
          --kafka k --mysql-url=URL                                | word 3
          --kafka k --mysql-url URL --from                         | --from needs a value
          --kafka k --mysql-url URL --from 2026-11-11              | --from must be a time
          --kafka k --mysql-url mysql://u:s3cret@db/rebate         | --mysql-url must be like
          --kafka k --mysql-url jdbc:mysql://u:s3cret%zz@db/rebate | --mysql-url must be like
          --kafka k                                                | set REBATE_MYSQL_URL
          """)
  void aMistakeIsNamedWithoutThePassword(String words, String message) {
    Throwable refusal = catchThrowable(() -> parse(words.replace("URL", URL), Map.of()));

    assertThat(refusal).hasMessageContaining(message);
    assertThat(Throwables.getStackTraceAsString(refusal)).doesNotContain("s3cret");
  }

  private static JobSettings parse(String words, Map<String, String> environment) {
    return JobSettings.of(new Arguments(Splitter.on(' ').splitToList(words), environment));
  }
}
