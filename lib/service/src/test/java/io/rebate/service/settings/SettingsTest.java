package io.rebate.service.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final Path SHIPPED = Path.of("../../conf/rebate.properties");

  @Test
  void theShippedFileShowsEverySettingWithItsDefault() throws IOException {
    Map<String, String> shown = new HashMap<>();
    Pattern.compile("(?m)^#([a-z.-]+)=(.*)$")
        .matcher(Files.readString(SHIPPED))
        .results()
        .forEach(line -> shown.put(line.group(1), line.group(2)));
    Map<String, String> defaults = new HashMap<>();
    SettingsReader.DEFAULTS.forEach(
        (name, value) -> defaults.put(name, Objects.toString(value, "")));

    assertThat(shown).containsExactlyInAnyOrderEntriesOf(defaults);
    assertThat(Settings.load(SHIPPED, Map.of()).secrets().adminKey()).isEmpty();
  }

  @Test
  void theEnvironmentWinsOverAFileSavedOnWindows(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("rebate.properties");
    Files.writeString(file, "\uFEFFgateway.port = 1 \r\n\r\nhttp.idle-timeout=PT1S\r\n");

    Settings settings =
        Settings.load(file, Map.of("REBATE_HTTP_IDLE_TIMEOUT", "PT2S", "TERM", "x"));

    assertThat(settings.gateway().port()).isEqualTo(1);
    assertThat(settings.http().idleTimeout()).isEqualTo(Duration.ofSeconds(2));
  }

  @Test
  void takesEveryVariableOfALocalStackAsItIs() {
    Map<String, String> variables = new HashMap<>();
    for (String name :
        new String[] {
          "GATEWAY_URL",
          "QUERY_URL",
          "FLINK_URL",
          "KAFKA",
          "MYSQL_URL",
          "REDIS_URL",
          "ADMIN_KEY",
          "APP_KEY",
          "INGEST_KEY",
          "JWT_SECRET",
          "KAFKA_CLIENT_SASL_JAAS_CONFIG"
        }) {
      variables.put("REBATE_" + name, name + ",${x}\\");
    }

    variables.put("REBATE_MYSQL_URL", "jdbc:mysql://db/x?password=a,${x}");

    Settings settings = Settings.load(SHIPPED, variables);

    assertThat(settings.kafka().servers()).isEqualTo("KAFKA,${x}\\");
    assertThat(settings.mysql().url()).endsWith("password=a,${x}");
    assertThat(settings.secrets().jwtSecret()).contains("JWT_SECRET,${x}\\");
    assertThat(settings.kafka().client()).containsOnlyKeys("sasl.jaas.config");
    assertThat(settings + " " + settings.secrets()).doesNotContain("JWT_SECRET");
  }

  @ParameterizedTest
  @CsvSource({
    "gateway.port, 70000, from 0 to 65535",
    "gateway.max-requests, 0, from 1 to",
    "http.max-connections, many, whole number",
    "http.idle-timeout, 10s, ISO 8601",
    "kafka.timeout, -PT1S, at least",
    "kafka.topic-prefix, a b, letters",
    "networks, douyin, not a format",
    "log.level, loud, loud",
    "http.host, '', empty"
  })
  void aWrongValueIsNamed(String name, String value, String fault) {
    assertThatThrownBy(() -> Settings.of(Map.of(name, value)))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll(name, fault);
  }

  @Test
  void anUnknownSettingIsNamedWithoutItsValue() {
    assertThatThrownBy(() -> Settings.load(SHIPPED, Map.of("REBATE_ADMIN_KYE", "secret")))
        .hasMessage("There is no setting REBATE_ADMIN_KYE");
    assertThatThrownBy(() -> Settings.of(Map.of("admin.kye", "secret")))
        .hasMessage("There is no setting admin.kye");
  }

  @Test
  void aServerIsAskedForOnlyByThoseWhoUseIt() {
    Settings settings = Settings.of(Map.of());

    assertThatThrownBy(() -> settings.mysql().url())
        .hasMessage("The setting mysql.url (REBATE_MYSQL_URL) is not set");
    assertThatThrownBy(() -> Settings.of(Map.of("mysql.url", "mysql://u:secret@db")).mysql().url())
        .hasMessage("The setting mysql.url (REBATE_MYSQL_URL) must start with jdbc:mysql://");
  }
}
