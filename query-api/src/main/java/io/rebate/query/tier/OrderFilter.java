package io.rebate.query.tier;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.core.order.OrderKey;
import io.rebate.store.read.OrderKeys;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Bloom filter of every order, so that made-up ids cost neither Redis nor MySQL. A filter takes
 * the feed's orders from before its scan of MySQL begins, so each order is in one or the other.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a build that fails is begun again by the next check
public final class OrderFilter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OrderFilter.class);
  private static final double FALSE_POSITIVES = 0.01;
  private static final double FULL_AT = 0.012;
  private static final int KEYS_PER_PAGE = 10_000;
  private static final long RETRY_MILLIS = 500;

  /** At 1.2 bytes an id, a filter takes at most a quarter of the heap. A fuller one passes more. */
  private static final long MOST_IDS = Runtime.getRuntime().maxMemory() / 4 * 10 / 12;

  /** Swapped as one, so that an order cannot fall between the two. Equal only to itself. */
  private static final class Filters {
    final @Nullable BloomFilter<String> serving;
    final @Nullable BloomFilter<String> building;

    Filters(@Nullable BloomFilter<String> serving, @Nullable BloomFilter<String> building) {
      this.serving = serving;
      this.building = building;
    }
  }

  private final GuardedMySql mysql;
  private final Filters unfed = new Filters(null, null);
  private volatile Filters filters = unfed;
  private final ScheduledExecutorService builder =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "order-filter"));
  private volatile long capacity;

  public OrderFilter(GuardedMySql mysql, long expectedIds, MeterRegistry metrics) {
    this.mysql = mysql;
    this.capacity = Math.min(expectedIds, MOST_IDS);
    Gauge.builder("rebate.cache.bloom.capacity", () -> capacity).register(metrics);
    Gauge.builder("rebate.cache.bloom.pass.ratio", this::passRatio).register(metrics);
    builder.scheduleWithFixedDelay(this::buildIfNeeded, 1, 1, SECONDS);
  }

  /** False only if no such order was committed before the node's mark. */
  public boolean mightContain(OrderKey key) {
    BloomFilter<String> serving = filters.serving;
    return serving == null || serving.mightContain(key.toString());
  }

  void add(OrderKey key) {
    Filters now = filters;
    if (now.serving != null) {
      now.serving.put(key.toString());
    }
    if (now.building != null) {
      now.building.put(key.toString());
    }
  }

  /** Lets everything through until MySQL is scanned anew. The feed must be followed from now on. */
  synchronized void reset() {
    filters = new Filters(null, null);
    builder.execute(this::buildIfNeeded);
  }

  @Override
  public void close() {
    builder.shutdownNow();
  }

  static BloomFilter<String> empty(long ids) {
    return BloomFilter.create(Funnels.unencodedCharsFunnel(), ids, FALSE_POSITIVES);
  }

  /** False if a reset has come in between. */
  private synchronized boolean swap(Filters expected, Filters next) {
    boolean unchanged = filters.equals(expected);
    if (unchanged) {
      filters = next;
    }
    return unchanged;
  }

  /** The share of made-up ids that get past. */
  private double passRatio() {
    BloomFilter<String> serving = filters.serving;
    return serving == null ? 1 : serving.expectedFpp();
  }

  private void buildIfNeeded() {
    Filters before = filters;
    if (before.equals(unfed)) {
      return;
    }
    if (before.serving != null) {
      if (before.serving.expectedFpp() < FULL_AT || capacity == MOST_IDS) {
        return;
      }
      capacity = Math.min(2 * capacity, MOST_IDS);
    }
    BloomFilter<String> next = empty(capacity);
    var during = new Filters(before.serving, next);
    try {
      if (swap(before, during)) {
        scan(next, during);
        if (swap(during, new Filters(next, null))) {
          LOG.info("The Bloom filter serves, with room for {} orders", capacity);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void scan(BloomFilter<String> filter, Filters during) throws InterruptedException {
    OrderKey last = OrderKeys.START;
    while (filters.equals(during)) {
      OrderKey after = last;
      try {
        List<OrderKey> page =
            mysql.read("bloom", "bloom", sql -> OrderKeys.after(sql, after, KEYS_PER_PAGE)).get();
        page.forEach(key -> filter.put(key.toString()));
        if (page.size() < KEYS_PER_PAGE) {
          return;
        }
        last = page.getLast();
      } catch (ExecutionException _) {
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }
}
