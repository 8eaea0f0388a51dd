package io.rebate.writer;

import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rebate.cache.Keys;
import io.rebate.cache.Outdated;
import io.rebate.cache.redis.Redis;
import io.rebate.cache.redis.RedisOptions;
import io.rebate.service.Kafka;
import io.rebate.service.Parts;
import io.rebate.service.Telemetry;
import io.rebate.service.http.BaseRouter;
import io.rebate.service.http.Listener;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import java.time.Duration;
import java.util.List;

/** Applies invalidations to Redis, then tells the query nodes. Of several, one is active. */
public final class CacheWriter implements AutoCloseable {
  private static final Duration MYSQL_TIMEOUT = Duration.ofSeconds(5);

  /** While a slot moves, a command may become one for each of its keys. */
  private static final int REDIS_QUEUE = 16 * Outdated.MOST_IN_FLIGHT;

  private final Parts parts;
  private final int port;

  private CacheWriter(Settings settings, Parts parts) {
    this.parts = parts;
    PrometheusMeterRegistry metrics = Telemetry.start(settings);
    Settings.Writer own = settings.writer();
    var keys = new Keys(settings.redis().prefix());
    var options =
        new RedisOptions(
            settings.redis().url(), settings.redis().caFile(), settings.redis().timeout());
    var kafka = new Kafka(settings.kafka());

    Database database = parts.add(new Database(settings.mysql().url(), 1, MYSQL_TIMEOUT));
    Redis redis = parts.add(Redis.connect(options, REDIS_QUEUE));
    Redis unhurried = parts.add(Redis.connect(options, REDIS_QUEUE));
    Feed feed = parts.add(new Feed(kafka));
    var secondDeletes = parts.add(new SecondDeletes(unhurried, feed, own.secondDelete(), metrics));
    var evictor = new Evictor(redis, keys, feed, secondDeletes, own.redisPatience(), metrics);
    Gauge.builder("rebate.writer.redis.primaries", () -> evictor.epoch().primaries().size())
        .register(metrics);

    var loop = new WriterLoop(own, database.jdbi(), kafka, evictor, feed, metrics);
    var thread = new Thread(loop, "cache-writer");
    thread.start();
    parts.onClose(() -> {
      loop.stop();
      Uninterruptibles.joinUninterruptibly(thread, settings.http().drainTimeout());
    });
    parts
        .add(new DailyReport(unhurried, keys, metrics))
        .repeat(own.reportInterval(), loop::isActive);

    Listener listener =
        Listener.start(
            settings.http(),
            own.port(),
            Listener.Loops.of(1),
            vertx -> BaseRouter.create(vertx, metrics, () -> awaited(redis, loop)));
    this.port = parts.add(listener).port();
  }

  /** Returns once it listens. It waits for MySQL, Redis and Kafka in the background. */
  public static CacheWriter start(Settings settings) {
    return Parts.assemble(parts -> new CacheWriter(settings, parts));
  }

  /** Where health and metrics are. */
  public int port() {
    return port;
  }

  /** Ends the step in progress, and hands over to a standby. */
  @Override
  public void close() {
    parts.close();
  }

  private static List<String> awaited(Redis redis, WriterLoop loop) {
    if (redis.primaries().isEmpty()) {
      return List.of("Redis");
    }
    return loop.isWell() ? List.of() : List.of("a sweep of the outbox; the log says what fails");
  }
}
