package io.rebate.cache.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rebate.core.message.Epoch;
import io.rebate.servers.Ports;
import io.rebate.servers.RedisServer;
import io.rebate.servers.TestServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

class RedisTest {
  private static final byte[] KEY = "key".getBytes(UTF_8);
  private static final Call EXISTS = Call.of(Protocol.Command.EXISTS, List.of(KEY));

  @Test
  void aRestartedServerIsAnotherPrimary() {
    try (RedisServer server = TestServers.newRedis();
        Redis redis = connect(server.url(), null)) {
      Epoch before = Epoch.begin(redis.primaries());

      server.restart();

      await().until(redis::primaries, now -> !now.isEmpty() && !now.equals(before.primaries()));
      assertThatThrownBy(() -> redis.send(before, EXISTS).join()).hasMessageContaining("epoch");
      assertThat(redis.send(Epoch.begin(redis.primaries()), EXISTS).join()).isEqualTo(0L);
    }
  }

  @Test
  void aWriteThatAFrozenServerNeverTakesFails() {
    try (RedisServer server = TestServers.newRedis();
        Redis redis = connect(server.url(), null)) {
      Epoch epoch = Epoch.begin(redis.primaries());
      Call huge = Call.of(Protocol.Command.SET, List.of(KEY, new byte[32 << 20]));
      server.freeze();

      assertThat(redis.send(epoch, huge))
          .failsWithin(Duration.ofSeconds(20))
          .withThrowableOfType(ExecutionException.class);
      assertThat(redis.send(epoch, EXISTS)).as("refused without a wait").isCompletedExceptionally();

      server.resume();
      await().ignoreExceptions().until(() -> redis.send(epoch, EXISTS).join().equals(0L));
    }
  }

  @Test
  void aWrongPasswordStopsTheStartAndIsNotQuoted() {
    String url = TestServers.redisUrl().replaceFirst("//:.*@", "//:hunter2@");

    assertThatThrownBy(() -> connect(url, null))
        .hasMessageContaining("credentials")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://:hunter2@a:1",
        "redis://:hunter2@a",
        "redis://:hunter2 @a:1",
        "redis://:hunter2@a:1/x"
      })
  void aWrongUrlIsExplainedAndNotQuoted(String url) {
    assertThatThrownBy(() -> new RedisOptions(url, Optional.empty(), Duration.ofSeconds(1)))
        .hasMessageContaining("redis.url must be")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void tlsTrustsOnlyTheGivenCertificateAndOnlyForItsHost(@TempDir Path folder) throws Exception {
    Path certificate = folder.resolve("certificate.pem");
    Path key = folder.resolve("key.pem");
    makeCertificateFor127001(folder.resolve("store.p12"), certificate, key);
    int port = Ports.free(1);
    try (RedisServer server = TestServers.newRedis();
        Jedis admin = server.connect()) {
      admin.configSet(
          Map.of(
              "tls-cert-file",
              certificate.toString(),
              "tls-key-file",
              key.toString(),
              "tls-auth-clients",
              "no",
              "tls-port",
              "" + port));
      String url = server.url().replace("redis:", "rediss:").replaceFirst("\\d+$", "" + port);

      try (Redis trusting = connect(url, certificate);
          Redis doubting = connect(url, null);
          Redis misnamed = connect(url.replace("127.0.0.1", "localhost"), certificate)) {
        await().until(() -> trusting.primaries().size() == 1);
        assertThat(doubting.primaries()).isEmpty();
        assertThat(misnamed.primaries()).isEmpty();
      }
    }
  }

  private static Redis connect(String url, Path caFile) {
    Optional<String> ca = Optional.ofNullable(caFile).map(Path::toString);
    return Redis.connect(new RedisOptions(url, ca, Duration.ofMillis(500)), 100);
  }

  private static void makeCertificateFor127001(Path store, Path certificate, Path key)
      throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    new ProcessBuilder(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "san=ip:127.0.0.1",
            "-storepass",
            "secret",
            "-keystore",
            store.toString())
        .start()
        .waitFor();
    char[] password = "secret".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    Files.writeString(certificate, pem("CERTIFICATE", keys.getCertificate("mykey").getEncoded()));
    Files.writeString(key, pem("PRIVATE KEY", keys.getKey("mykey", password).getEncoded()));
  }

  private static String pem(String kind, byte[] der) {
    String text = Base64.getMimeEncoder().encodeToString(der);
    return "-----BEGIN " + kind + "-----\n" + text + "\n-----END " + kind + "-----\n";
  }
}
