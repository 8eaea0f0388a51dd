package io.rebate.gateway.pull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.core.format.Format;
import io.rebate.gateway.Intake;
import io.rebate.service.settings.Settings;
import io.rebate.service.settings.SettingsException;
import io.rebate.store.pull.Cursors;
import io.rebate.store.pull.FeedId;
import io.rebate.store.pull.Gaps;
import io.rebate.store.pull.Leases;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A gateway's pullers. Those of a network run while it holds the lease. */
public final class Pullers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pullers.class);
  private static final Duration SHORTEST_LEASE = Duration.ofSeconds(2);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(2);

  /** Long enough for each other gateway to try for the lease. */
  private static final Duration OFFER = Duration.ofSeconds(3);

  private final Instant startedAt = Walk.now();
  private final Settings.Pull settings;
  private final List<Account> accounts;
  private final Intake intake;
  private final MeterRegistry metrics;
  private final Leases leases;
  private final Cursors cursors;
  private final Gaps gaps;
  private final PullGauges gauges;
  private final Map<Account, Running> running = new HashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("puller-%d").setDaemon(true).build());

  /** A network's pullers, and when this gateway last offered its lease to the others. */
  private record Running(List<Puller> pullers, List<Future<?>> loops, Instant offeredAt) {}

  /** Checks the settings. Nothing is pulled until {@link #tend} is called. */
  public Pullers(Settings settings, Jdbi jdbi, Intake intake, MeterRegistry metrics) {
    this.settings = settings.pull();
    if (this.settings.lease().compareTo(SHORTEST_LEASE) < 0) {
      throw SettingsException.wrong("pull.lease", "must be at least " + SHORTEST_LEASE);
    }
    this.accounts =
        Stream.of(Format.values()).flatMap(each -> Account.find(settings, each).stream()).toList();
    this.intake = intake;
    this.metrics = metrics;
    this.leases = new Leases(jdbi, UUID.randomUUID().toString(), this.settings.lease());
    this.cursors = new Cursors(jdbi);
    this.gaps = new Gaps(jdbi);
    List<FeedId> feeds =
        accounts.stream().flatMap(account -> account.feeds.stream().map(account::id)).toList();
    this.gauges = new PullGauges(feeds, metrics);
  }

  /** Takes and renews leases, and starts and stops pullers to match. Call it every second. */
  public synchronized void tend() {
    if (accounts.isEmpty() || threads.isShutdown()) {
      return;
    }
    try {
      for (Account account : accounts) {
        if (offersLease(account)) {
          continue;
        }
        if (!leases.hold(account.network.name())) {
          stop(account);
        } else if (!running.containsKey(account)) {
          start(account);
        }
      }
    } catch (RuntimeException e) {
      // Cut off from MySQL, this gateway can't tell when another takes over.
      accounts.forEach(this::stop);
      throw e;
    }
    gauges.update(cursors.standings(), gaps.open());
  }

  /** Hands the leases back, so that another gateway need not wait for them to run out. */
  @Override
  public synchronized void close() {
    threads.shutdownNow();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, STOP_LIMIT)) {
      LOG.warn("A puller has not stopped yet; its window will be read again");
    }
    if (!running.isEmpty()) {
      running.clear();
      leases.releaseAll();
    }
  }

  /**
   * A gateway that cannot reach the network lets the lease go for a moment, since another may. It
   * goes on trying meanwhile, and takes the lease back if no other does.
   */
  private boolean offersLease(Account account) {
    Running own = running.get(account);
    if (own == null) {
      return false;
    }
    Instant now = Instant.now();
    Instant offerEnd = own.offeredAt().plus(OFFER);
    if (now.isAfter(offerEnd.plus(settings.lease()))
        && own.pullers().stream().allMatch(puller -> puller.isCutOffFor(settings.lease()))) {
      leases.release(account.network.name());
      running.put(account, new Running(own.pullers(), own.loops(), now));
      return true;
    }
    return now.isBefore(offerEnd);
  }

  private void start(Account account) {
    account.feeds.forEach(feed -> cursors.begin(account.id(feed), startedAt));
    LOG.info("Pulling {} as {}", account.network.name(), leases.holder());
    List<Puller> pullers = account.feeds.stream().map(feed -> puller(account, feed)).toList();
    List<Future<?>> loops =
        pullers.stream()
            .flatMap(puller -> puller.loops().stream())
            .<Future<?>>map(threads::submit)
            .toList();
    running.put(account, new Running(pullers, loops, Instant.EPOCH));
  }

  private Puller puller(Account account, Feed feed) {
    var watch = new FeedWatch(account.id(feed), cursors, gaps, metrics);
    var outlet = new Outlet(intake, account.network);
    return new Puller(
        reader -> new Line(account, settings, outlet, reader),
        feed,
        settings,
        cursors,
        gaps,
        watch);
  }

  private void stop(Account account) {
    Running stopped = running.remove(account);
    if (stopped != null) {
      LOG.info("No longer pulling {}", account.network.name());
      stopped.loops().forEach(loop -> loop.cancel(true));
    }
  }
}
