package io.rebate.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rebate.cache.Entries.Lease;
import io.rebate.cache.Entry.Shape;
import io.rebate.cache.redis.Redis;
import io.rebate.cache.redis.RedisOptions;
import io.rebate.core.message.Epoch;
import io.rebate.core.message.Invalidation;
import io.rebate.core.message.Invalidation.AccountChange;
import io.rebate.core.message.Invalidation.OrderChange;
import io.rebate.core.message.Invalidation.ProductChange;
import io.rebate.servers.TestServers;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.JedisClusterCRC16;

class EntriesTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Lifetime LIFETIME = Lifetime.of(MINUTE, MINUTE);

  private final Keys keys = new Keys(UUID.randomUUID().toString());
  private final String key = keys.balance(1);
  private final Redis redis =
      Redis.connect(new RedisOptions(TestServers.redisUrl(), Optional.empty(), MINUTE), 10_000);
  private final Jedis admin = new Jedis(URI.create(TestServers.redisUrl()));
  private final Epoch epoch = Epoch.begin(redis.primaries());
  private final Entries entries = new Entries(redis, MINUTE);

  @AfterEach
  void close() {
    redis.close();
    admin.close();
  }

  @ParameterizedTest
  @EnumSource
  void onlyTheOneHolderOfTheLeaseFills(Shape shape) {
    Lease lease = lease(epoch, key);
    assertThat(entries.lease(epoch, key, 0).join()).isEmpty();
    assertThat(version(epoch, shape)).isEmpty();

    assertThat(fill(new Lease(epoch, key, "guessed"), shape, 1)).isFalse();
    assertThat(fill(lease, shape, 2)).isTrue();
    assertThat(fill(lease, shape, 3)).isFalse();

    assertThat(version(epoch, shape)).contains(2L);
    assertThat(admin.pttl(key)).isBetween(50_000L, 66_000L);
    assertThat(entries.lease(epoch, key, 2).join()).isEmpty();
    assertThat(entries.lease(epoch, key, 3).join()).isPresent();
  }

  @ParameterizedTest
  @EnumSource
  void aDeleteVoidsTheLeaseAlsoOnceAnotherHasTakenANewOne(Shape shape) {
    Lease slow = lease(epoch, key);
    accountAt(2).delete(redis, epoch);
    Lease quick = lease(epoch, key);

    assertThat(fill(slow, shape, 1)).isFalse();
    assertThat(entries.release(slow).join()).isFalse();
    assertThat(fill(quick, shape, 2)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void neitherAnEntryNorALeaseCountsInAnotherEpoch(Shape shape) {
    Epoch next = Epoch.begin(redis.primaries());
    Lease old = lease(epoch, key);
    assertThat(fill(new Lease(next, key, old.token()), shape, 1)).isFalse();
    assertThat(fill(old, shape, 1)).isTrue();

    assertThat(version(next, shape)).isEmpty();
    assertThat(fill(lease(next, key), shape, 2)).isTrue();
  }

  @Test
  void nothingIsSentToAPrimaryThatTheEpochDoesNotName() {
    Epoch elsewhere = Epoch.begin(Set.of("another run"));

    assertThatThrownBy(() -> lease(elsewhere, key)).hasMessageContaining("not one of the epoch's");
    assertThat(admin.exists(key)).isFalse();
  }

  @Test
  void aRefreshNeverPutsAnOlderVersionOverANewer() {
    var due = new Lifetime(MINUTE, Duration.ZERO, MINUTE);
    entries.fill(lease(epoch, key), Shape.HASH, entry(5), due).join();
    Lease refresh = entries.leaseRefresh(epoch, key).join().orElseThrow();

    assertThat(entries.leaseRefresh(epoch, key).join()).isEmpty();
    assertThat(fill(refresh, Shape.HASH, 4)).isFalse();
    assertThat(entries.release(refresh).join()).isFalse();
    assertThat(version(epoch, Shape.HASH)).contains(5L);
  }

  @ParameterizedTest
  @EnumSource
  void theSecondDeleteTakesOnlyWhatIsOlder(Shape shape) {
    Lease lease = lease(epoch, key);
    assertThat(accountAt(3).deleteOlder(redis, epoch)).isZero();
    assertThat(fill(lease, shape, 2)).isTrue();

    assertThat(accountAt(2).deleteOlder(redis, epoch)).isZero();
    assertThat(accountAt(3).deleteOlder(redis, epoch)).isEqualTo(1);
  }

  @Test
  void thousandsOfUncachedOrdersCostAFewCommandsAndNoScript() {
    var accounts =
        IntStream.range(0, 2_000)
            .mapToObj(i -> new AccountChange(i, 1, List.of(20241), false, false));
    var orders = IntStream.range(0, 2_000).mapToObj(i -> new OrderChange("jd", "" + i, 1));
    var sale =
        new Outdated(keys, new Invalidation(1, accounts.toList(), orders.toList(), List.of(), 0));
    admin.configResetStat();

    sale.delete(redis, epoch);
    sale.deleteOlder(redis, epoch);

    assertThat(admin.info("commandstats"))
        .contains("cmdstat_unlink:calls=16,", "cmdstat_exists:calls=125,")
        .doesNotContain("eval");
  }

  @Test
  void aProductsCopiesLieInSixteenSlotsAndGoTogether() {
    List<String> copies =
        IntStream.range(0, 16).mapToObj(i -> Keys.copy(keys.product("jd", "8888"), i)).toList();
    copies.forEach(copy -> lease(epoch, copy));
    var change =
        new Invalidation(1, List.of(), List.of(), List.of(new ProductChange("jd", "8888", 2)), 0);

    assertThat(copies.stream().map(JedisClusterCRC16::getSlot)).doesNotHaveDuplicates();
    assertThat(new Outdated(keys, change).delete(redis, epoch)).isEqualTo(16);
  }

  @Test
  void theReportNamesTheBigKeyTheHotKeyAndEachEncoding() throws InterruptedException {
    String big = keys.order("jd", "big\n");
    entries.fill(lease(epoch, big), Shape.HASH, Entry.of(1, "", new byte[9_000]), LIFETIME).join();
    fill(lease(epoch, keys.order("jd", "small")), Shape.HASH, 1);
    fill(lease(epoch, keys.quarter(1, 20241)), Shape.ZSET, 1);
    fill(lease(epoch, key), Shape.HASH, 1);
    IntStream.range(0, 3_000).forEach(i -> admin.hget(key, "version"));

    CacheReport report = CacheReport.scan(redis, keys, Duration.ZERO);

    assertThat(report.usage())
        .containsOnlyKeys("order:*:detail", "user:*:balance", "user:*:orders:*");
    assertThat(report.usage().get("order:*:detail")).containsOnlyKeys("listpack", "hashtable");
    assertThat(report.biggest().get(0).name()).isEqualTo(big);
    assertThat(report.hottest().get(0).name()).isEqualTo(key);
    assertThat(report.text()).contains("{jd:big?}");
  }

  private Lease lease(Epoch in, String name) {
    return entries.lease(in, name, 0).join().orElseThrow();
  }

  private boolean fill(Lease lease, Shape shape, long version) {
    return entries.fill(lease, shape, entry(version), LIFETIME).join();
  }

  private static Entry entry(long version) {
    return Entry.of(version, "a note", (Entry.sortable(version) + " 羊毛衫").getBytes(UTF_8));
  }

  private Optional<Long> version(Epoch in, Shape shape) {
    return entries.read(in, key, shape).join().map(found -> found.entry().version());
  }

  private Outdated accountAt(long version) {
    var account = new AccountChange(1, version, List.of(), false, false);
    return new Outdated(keys, new Invalidation(1, List.of(account), List.of(), List.of(), 0));
  }
}
