package io.rebate.query.tier;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.cache.Entry;
import io.rebate.cache.Lifetime;
import io.rebate.query.tier.Freshness.Trust;
import io.rebate.query.tier.LocalTier.Kept;
import io.rebate.query.tier.LocalTier.Load;
import io.rebate.service.settings.Settings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a view through this node's memory, Redis and MySQL. It never blocks.
 *
 * <h2>Why an old value cannot stay</h2>
 *
 * <p>A change happens in three steps, always in this order: the <i>commit</i>, the <i>delete</i> in
 * Redis, the <i>eviction</i> on each node. A load takes them the other way round: it registers in
 * the local tier, takes a lease in Redis, and only then reads MySQL. So a load that read MySQL
 * before the commit had its lease before the delete, which removes the lease; the fill checks the
 * lease and is refused. And a load that saw the old value anywhere, even in Redis between commit
 * and delete, was registered before the eviction, which cancels the load or outdates its value. It
 * does not matter how long the reader pauses, or where. Those who were already waiting for a
 * cancelled load still get its value, as they asked before the change reached the node.
 *
 * <p>That holds if delete and eviction happen at all. The commit includes an outbox row, which goes
 * only when both are done. A <i>mark</i> says that the outbox was emptied of all that was committed
 * before its time, and follows those evictions in the feed. So a node that holds a mark knows that
 * both tiers are right as of that time, whatever has failed since. Without a recent mark it reads
 * MySQL alone, and if MySQL cannot be asked it says that its answer is stale. What it loads
 * meanwhile may be kept, since the evictions that it is missing will come before the next mark. If
 * they may not, because the feed has a gap, a new <i>generation</i> outdates the whole tier.
 *
 * <p>It also needs a delete to stay done, and a restarted or promoted primary brings back values
 * and leases alike. So each carries the <i>epoch</i> that it was written in, and counts in no
 * other. The mark names the epoch and its primaries, and no command goes down a connection to any
 * other server. The cache-writer ends an epoch when the primaries change, and before it gives up on
 * a delete. Evictions of the new epoch may reach a node before its first mark, and the node may
 * refill from the old primary; its old mark predates those commits, so no promise is broken yet,
 * and the new mark starts a new generation. A writer that has been replaced can neither remove
 * outbox rows nor mark a time after its replacement, so an overlap only repeats work.
 *
 * <h2>What it does not promise</h2>
 *
 * <p>Two views are not one snapshot, and two nodes do not change at one instant. Within a mark's
 * age, a read may miss a commit unless it names the version. Ages compare two hosts' clocks. A
 * change to MySQL that writes no outbox row is seen only when the lifetimes end.
 */
public final class TieredCache {
  /** Without marks nothing cancels a load, so a reader joins only one that has just begun. */
  static final long JOIN_MILLIS = 100;

  private final Freshness freshness;
  private final Loader loader;
  private final LocalTier local;
  private final AtomicReference<@Nullable Consumer<View<?>>> sampler = new AtomicReference<>();

  public TieredCache(
      Freshness freshness, Loader loader, Settings.Cache settings, MeterRegistry metrics) {
    this.freshness = freshness;
    this.loader = loader;
    this.local = new LocalTier((long) settings.localMegabytes() << 20, settings.lastKnown());
    Gauge.builder("rebate.cache.local.bytes", local::bytes).register(metrics);
  }

  /** The current value, else the last one known, marked stale. Else it fails with a 503. */
  public <T> CompletableFuture<Served<T>> get(View<T> view) {
    if (sampler.get() != null) {
      sample(view);
    }
    return peek(view);
  }

  /** As {@link #get}, but goes to MySQL if what is cached is below the version. */
  public <T> CompletableFuture<Served<T>> get(View<T> view, long minVersion) {
    CompletableFuture<Served<T>> cached = get(view);
    return minVersion == 0
        ? cached
        : cached.thenCompose(served -> served.version() >= minVersion ? cached : reload(view));
  }

  /** Whether memory holds a value of it, current or not. */
  public boolean hasSeen(View<?> view) {
    return local.holds(view.key());
  }

  /** As {@link #get}, but never sampled. */
  <T> CompletableFuture<Served<T>> peek(View<T> view) {
    long now = System.currentTimeMillis();
    Trust trust = freshness.trust();
    boolean trusted = !view.kind().needsMarks() || freshness.isFresh(trust, now);
    Kept<T> kept = local.kept(view);
    if (trusted && kept != null && kept.isCurrent(trust.generation(), now)) {
      return CompletableFuture.completedFuture(kept.served(false));
    }

    Load<T> mine = new Load<>(new CompletableFuture<>(), trust.generation(), now, !trusted);
    Load<T> load =
        local.joinOrBegin(
            view,
            mine,
            running ->
                running.generation() == trust.generation()
                    && (trusted
                        || (running.direct() && now - running.startedAtMillis() < JOIN_MILLIS)));
    if (load.equals(mine)) {
      // This node may have seen a version whose delete has not reached Redis: it never goes back.
      long seen = kept == null ? 0 : kept.version;
      Supplier<CompletableFuture<Served<Entry>>> fetch =
          () ->
              trusted
                  ? loader.throughRedis(view, trust.mark().epoch(), seen)
                  : loader.fromMySql(view);
      run(view, mine, fetch);
    }
    return kept == null ? load.result() : load.result().exceptionally(failure -> kept.served(true));
  }

  /** Hands the next view that is read to the consumer. */
  void sampleNext(Consumer<View<?>> consumer) {
    sampler.set(consumer);
  }

  void evict(String key) {
    local.evict(key);
  }

  /** Joins no load, since one in flight may have begun before the commit that the caller knows. */
  private <T> CompletableFuture<Served<T>> reload(View<T> view) {
    long generation = freshness.trust().generation();
    Load<T> load =
        new Load<>(new CompletableFuture<>(), generation, System.currentTimeMillis(), true);
    run(view, local.joinOrBegin(view, load, running -> false), () -> loader.fromMySql(view));
    return load.result();
  }

  /** Whatever throws, and wherever, the load ends and its readers are answered. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private <T> void run(
      View<T> view, Load<T> load, Supplier<CompletableFuture<Served<Entry>>> fetch) {
    CompletableFuture.completedFuture(fetch)
        .thenCompose(Supplier::get)
        .thenAccept(fetched -> keep(view, load, fetched))
        .exceptionally(failure -> {
          local.finish(view, load, null);
          load.result().completeExceptionally(failure);
          return null;
        });
  }

  private <T> void keep(View<T> view, Load<T> load, Served<Entry> fetched) {
    Entry entry = fetched.value();
    T value = view.open(entry);
    long until =
        load.startedAtMillis() + Lifetime.jitteredMillis(loader.lifetime(view, entry).local());
    int bytes = view.bytes(entry);
    local.finish(view, load, new Kept<>(value, entry.version(), bytes, load.generation(), until));
    load.result().complete(fetched.with(value));
  }

  private void sample(View<?> view) {
    Consumer<View<?>> consumer = sampler.getAndSet(null);
    if (consumer != null) {
      consumer.accept(view);
    }
  }
}
