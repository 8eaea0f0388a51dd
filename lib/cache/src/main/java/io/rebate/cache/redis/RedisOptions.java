package io.rebate.cache.redis;

import com.google.common.base.Splitter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.util.JedisURIHelper;

/** Where Redis is, and how to talk to it. No message from here quotes a URL or a password. */
public final class RedisOptions {
  private static final String URL_FORM =
      "redis.url must be redis[s]://[[USER]:PASSWORD@]HOST:PORT[/DB], or several parted by commas";

  final List<HostAndPort> seeds;
  final JedisClientConfig client;

  /**
   * @param urls one server, or some of a cluster's; the first gives the credentials for all
   * @param caFile PEM certificates that TLS trusts in place of the JDK's
   */
  public RedisOptions(String urls, Optional<String> caFile, Duration timeout) {
    List<URI> uris =
        Splitter.on(',').trimResults().splitToStream(urls).map(RedisOptions::uri).toList();
    URI first = uris.getFirst();
    var config =
        DefaultJedisClientConfig.builder()
            .serverDefaultProtocol()
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
            .timeoutMillis(Math.toIntExact(timeout.toMillis()))
            .user(JedisURIHelper.getUser(first))
            .password(JedisURIHelper.getPassword(first))
            .database(JedisURIHelper.getDBIndex(first));
    if (JedisURIHelper.isRedisSSLScheme(first)) {
      config.sslOptions(caFile.map(RedisOptions::trusting).orElseGet(SslOptions::defaults));
    } else if (caFile.isPresent()) {
      throw new IllegalArgumentException("redis.ca-file is set, but redis.url is not rediss://");
    }
    this.seeds = uris.stream().map(JedisURIHelper::getHostAndPort).toList();
    this.client = config.build();
  }

  private static URI uri(String url) {
    try {
      var uri = new URI(url);
      boolean isRedis = "redis".equals(uri.getScheme()) || "rediss".equals(uri.getScheme());
      if (isRedis && JedisURIHelper.isValid(uri) && uri.getPath().matches("(/\\d{0,4})?")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(URL_FORM + ": " + e.getReason());
    }
    throw new IllegalArgumentException(URL_FORM);
  }

  /** Jedis takes its trust only as a key store. */
  private static SslOptions trusting(String caFile) {
    char[] password = "certificates".toCharArray();
    var saved = new ByteArrayOutputStream();
    try (InputStream pem = Files.newInputStream(Path.of(caFile))) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate ca : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("ca" + store.size(), ca);
      }
      store.store(saved, password);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException("redis.ca-file is not a readable PEM file: " + e, e);
    }
    return SslOptions.builder()
        .truststore(() -> new ByteArrayInputStream(saved.toByteArray()), password)
        .build();
  }
}
