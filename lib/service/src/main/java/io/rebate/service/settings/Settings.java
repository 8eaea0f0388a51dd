package io.rebate.service.settings;

import io.rebate.core.format.Networks;
import io.rebate.core.message.Topics;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithConverter;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import io.smallrye.config.WithParentName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.slf4j.event.Level;

/**
 * Every setting of every service. {@code http().idleTimeout()} is {@code http.idle-timeout} in the
 * file and {@code REBATE_HTTP_IDLE_TIMEOUT} in the environment.
 *
 * <p>To add one, add a method here and describe it in {@code conf/rebate.properties}. Whole numbers
 * and durations must be positive unless a converter says otherwise. Declare secrets as text: text
 * cannot fail to convert, so no message quotes it.
 */
@ConfigMapping
public interface Settings {
  /** The file's settings, under those of the environment's variables that start with REBATE_. */
  static Settings load(Path file, Map<String, String> environment) {
    return SettingsReader.read(file, environment);
  }

  /** The defaults under these values, each named as in the file or as in the environment. */
  static Settings of(Map<String, String> values) {
    return SettingsReader.read(values);
  }

  @WithDefault("taobao,pdd,jd,native")
  @WithConverter(Values.NetworkList.class)
  Networks networks();

  Mysql mysql();

  Redis redis();

  Kafka kafka();

  Flink flink();

  @WithParentName
  Secrets secrets();

  Http http();

  Gateway gateway();

  Pull pull();

  Cache cache();

  Query query();

  Writer writer();

  @WithName("log.level")
  @WithDefault("info")
  Level logLevel();

  interface Mysql {
    @WithName("url")
    Optional<String> givenUrl();

    default String url() {
      String url = givenUrl().orElseThrow(() -> SettingsException.missing("mysql.url"));
      if (!url.startsWith("jdbc:mysql:")) {
        // The pool would refuse it too, but quote it, password and all.
        throw SettingsException.wrong("mysql.url", "must start with jdbc:mysql://");
      }
      return url;
    }
  }

  interface Redis {
    @WithName("url")
    Optional<String> givenUrl();

    Optional<String> caFile();

    @WithDefault("rlt")
    @WithConverter(Values.TopicPrefix.class)
    String prefix();

    @WithDefault("PT0.5S")
    Duration timeout();

    default String url() {
      return givenUrl().orElseThrow(() -> SettingsException.missing("redis.url"));
    }
  }

  interface Kafka {
    @WithParentName
    Optional<String> givenServers();

    @WithDefault("rebate")
    @WithConverter(Values.TopicPrefix.class)
    String topicPrefix();

    @WithDefault("8")
    int orderPartitions();

    @WithDefault("P100D")
    Duration orderRetention();

    @WithDefault("PT10S")
    Duration timeout();

    /** Passed to every Kafka client as they are. */
    Map<String, String> client();

    default String servers() {
      return givenServers().orElseThrow(() -> SettingsException.missing("kafka"));
    }

    default Topics topics() {
      return new Topics(topicPrefix());
    }
  }

  interface Flink {
    Optional<String> url();

    Optional<String> webUrl();
  }

  /** None has a default. One that is not set lets nobody in. */
  interface Secrets {
    @WithName("admin.key")
    Optional<String> adminKey();

    @WithName("app.key")
    Optional<String> appKey();

    @WithName("ingest.key")
    Optional<String> ingestKey();

    @WithName("jwt.secret")
    Optional<String> jwtSecret();
  }

  interface Http {
    @WithDefault("127.0.0.1")
    String host();

    @WithDefault("10000")
    int maxConnections();

    @WithDefault("PT75S")
    Duration idleTimeout();

    @WithDefault("PT30S")
    Duration bodyTimeout();

    @WithDefault("PT10S")
    Duration headerTimeout();

    @WithDefault("PT15S")
    Duration drainTimeout();
  }

  interface Gateway {
    @WithDefault("8080")
    @WithConverter(Values.Port.class)
    int port();

    /** Where the commands find it. */
    Optional<String> url();

    @WithDefault("8")
    int mysqlConnections();

    @WithDefault("PT10S")
    Duration mysqlTimeout();

    @WithDefault("1000")
    int maxRequests();

    @WithDefault("32")
    int maxBodyMegabytesInFlight();
  }

  interface Cache {
    @WithDefault("PT10S")
    Duration accountLocal();

    @WithDefault("PT60S")
    Duration accountRedis();

    @WithDefault("PT30S")
    Duration orderLocal();

    @WithDefault("PT5M")
    Duration orderRedis();

    @WithDefault("PT30S")
    Duration productLocal();

    @WithDefault("PT10M")
    Duration productRefresh();

    @WithDefault("PT1H")
    Duration productRedis();

    @WithDefault("PT10S")
    Duration notFoundLocal();

    @WithDefault("PT60S")
    Duration notFoundRedis();

    @WithDefault("PT1H")
    Duration lastKnown();

    @WithDefault("128")
    int localMegabytes();

    @WithDefault("50000000")
    int bloomOrders();

    @WithDefault("PT3S")
    Duration lease();

    @WithDefault("PT0.5S")
    Duration leaseWait();

    @WithDefault("PT2S")
    Duration markMaxAge();

    @WithDefault("PT1S")
    Duration checkInterval();
  }

  interface Pull {
    Account taobao();

    Account pdd();

    Account jd();

    @WithDefault("PT10S")
    Duration interval();

    @WithDefault("PT20S")
    Duration overlap();

    @WithDefault("PT5M")
    Duration secondPass();

    @WithDefault("PT3H")
    Duration lastPass();

    @WithDefault("PT15S")
    Duration timeout();

    @WithDefault("PT0.5S")
    Duration backoff();

    @WithDefault("PT15S")
    Duration lease();

    /** A network is pulled when it has a key and a secret. */
    interface Account {
      Optional<String> key();

      Optional<String> secret();

      Optional<String> url();

      @WithDefault("20")
      int callsPerSecond();
    }
  }

  interface Query {
    @WithDefault("8081")
    @WithConverter(Values.Port.class)
    int port();

    /** Where the commands and the gateway find it. */
    Optional<String> url();

    /** Of a user that can only SELECT. Where it is not set, {@code mysql.url} serves. */
    Optional<String> mysqlUrl();

    Optional<Integer> eventLoops();

    @WithDefault("true")
    boolean ioUring();

    @WithDefault("10000")
    int redisQueue();

    @WithDefault("8")
    int mysqlConnections();

    @WithDefault("1000")
    int mysqlQueue();

    @WithDefault("PT2S")
    Duration mysqlTimeout();

    @WithDefault("5000")
    int mysqlReadsPerSecond();

    @WithDefault("200")
    int mysqlReadsPerKeyPerSecond();
  }

  interface Writer {
    @WithDefault("8082")
    @WithConverter(Values.Port.class)
    int port();

    @WithDefault("PT0.2S")
    Duration markInterval();

    @WithDefault("PT0.5S")
    Duration secondDelete();

    @WithDefault("PT2S")
    Duration redisPatience();

    @WithDefault("PT3S")
    Duration takeover();

    @WithDefault("P1D")
    Duration reportInterval();
  }
}
