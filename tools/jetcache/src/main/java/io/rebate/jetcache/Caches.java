package io.rebate.jetcache;

import static java.util.concurrent.TimeUnit.HOURS;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.MultiLevelCacheBuilder;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.event.CacheEvent;
import com.alicp.jetcache.event.CacheGetEvent;
import com.alicp.jetcache.external.ExternalCacheBuilder;
import com.alicp.jetcache.redis.RedisCacheBuilder;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import io.lettuce.core.RedisClient;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;

/** Caffeine over Redis, through JetCache's API, which spares its annotations' proxy and SpEL. */
@Component
class Caches {
  private final ThreadLocal<String> tier = ThreadLocal.withInitial(() -> "");
  private final List<Cache<?, ?>> locals = new CopyOnWriteArrayList<>();
  private final Tuning tuning;
  private final RedisClient lettuce;
  private final JedisPool jedis;
  private final int localEntries;

  Caches(
      Tuning tuning,
      @Value("${REBATE_REDIS_URL}") String redisUrl,
      @Value("${baseline.local-entries}") int localEntries) {
    this.tuning = tuning;
    this.localEntries = localEntries;
    var pool = new GenericObjectPoolConfig<Jedis>();
    pool.setMaxTotal(Tuning.MOST_WORKERS);
    pool.setMaxIdle(Tuning.MOST_WORKERS);
    pool.setJmxEnabled(false);
    this.jedis = new JedisPool(pool, URI.create(redisUrl));
    this.lettuce = RedisClient.create(redisUrl);
  }

  /** Concurrent misses of one key share a load. */
  <K, V> Function<K, V> cached(String name, Function<K, V> loader) {
    Cache<K, V> local =
        CaffeineCacheBuilder.createCaffeineCacheBuilder()
            .limit(localEntries)
            .expireAfterWrite(1, HOURS)
            .addMonitor(this::noteTier)
            .buildCache();
    locals.add(local);
    Cache<K, V> overLettuce =
        over(
            name,
            local,
            RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder().redisClient(lettuce));
    Cache<K, V> overJedis =
        over(name, local, RedisCacheBuilder.createRedisCacheBuilder().jedisPool(jedis));
    Function<K, V> noted =
        key -> {
          tier.set("mysql");
          return loader.apply(key);
        };
    return key ->
        (tuning.client() == Tuning.Client.JEDIS ? overJedis : overLettuce)
            .computeIfAbsent(key, noted);
  }

  /** Where this thread's last answer came from. */
  String tier() {
    return tier.get();
  }

  void emptyLocalTier() {
    locals.forEach(
        local -> local.unwrap(com.github.benmanes.caffeine.cache.Cache.class).invalidateAll());
  }

  private static <K, V> Cache<K, V> over(
      String name, Cache<K, V> local, ExternalCacheBuilder<?> redis) {
    redis.setKeyPrefix("jetcache:" + name + ":");
    redis.setKeyConvertor(Object::toString);
    redis.setValueEncoder(Kryo5ValueEncoder.INSTANCE);
    redis.setValueDecoder(Kryo5ValueDecoder.INSTANCE);
    redis.setExpireAfterWriteInMillis(HOURS.toMillis(1));
    return MultiLevelCacheBuilder.createMultiLevelCacheBuilder()
        .addCache(local, redis.buildCache())
        .useExpireOfSubCache(true)
        .cacheNullValue(true)
        .cachePenetrateProtect(true)
        .buildCache();
  }

  private void noteTier(CacheEvent ofLocalTier) {
    if (ofLocalTier instanceof CacheGetEvent get) {
      tier.set(get.getResult().isSuccess() ? "local" : "redis");
    }
  }
}
