package io.rebate.query;

import com.google.common.io.Resources;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rebate.cache.Entries;
import io.rebate.cache.Keys;
import io.rebate.cache.redis.Redis;
import io.rebate.cache.redis.RedisOptions;
import io.rebate.query.tier.CurrentRules;
import io.rebate.query.tier.EvictionFeed;
import io.rebate.query.tier.EvictionFeed.Followers;
import io.rebate.query.tier.Freshness;
import io.rebate.query.tier.GuardedMySql;
import io.rebate.query.tier.Kind;
import io.rebate.query.tier.Loader;
import io.rebate.query.tier.OrderFilter;
import io.rebate.query.tier.StaleCheck;
import io.rebate.query.tier.TieredCache;
import io.rebate.query.view.Balances;
import io.rebate.query.view.History;
import io.rebate.query.view.OrderLists;
import io.rebate.query.view.Orders;
import io.rebate.query.view.Quotes;
import io.rebate.service.Kafka;
import io.rebate.service.Parts;
import io.rebate.service.Telemetry;
import io.rebate.service.auth.Authenticator;
import io.rebate.service.auth.NamedKeys;
import io.rebate.service.http.BaseRouter;
import io.rebate.service.http.Listener;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import io.rebate.store.desk.KeyTable;
import io.rebate.store.read.ShownEntry;
import io.rebate.store.read.ShownWithdrawal;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.time.Clock;
import java.util.List;

/** One query node: serves balances, orders and quotes through its memory, Redis and MySQL. */
public final class QueryApi implements AutoCloseable {
  final Followers node;
  final List<Route> routes;
  private final Parts parts;
  private final PrometheusMeterRegistry metrics;
  private final int port;

  private QueryApi(Settings settings, Parts parts) {
    this.parts = parts;
    this.metrics = Telemetry.start(settings);
    Settings.Query own = settings.query();
    String mysqlUrl = own.mysqlUrl().orElseGet(settings.mysql()::url);
    var authenticator =
        new Authenticator(settings.secrets(), Clock.systemUTC(), namedKeys(mysqlUrl, own));
    GuardedMySql mysql = parts.add(new GuardedMySql(mysqlUrl, own, metrics));

    this.node = tiers(settings, mysql);
    parts.add(new StaleCheck(node.cache(), mysql, settings.cache(), metrics));
    parts.add(EvictionFeed.follow(new Kafka(settings.kafka()), node, metrics));

    this.routes = routes(mysql);
    Listener listener =
        Listener.start(
            settings.http(),
            own.port(),
            new Listener.Loops(
                own.eventLoops().orElse(Runtime.getRuntime().availableProcessors()), own.ioUring()),
            vertx ->
                new Dispatcher(
                    routes,
                    authenticator,
                    node.freshness(),
                    vertx.getOrCreateContext(),
                    router(vertx)));
    this.port = parts.add(listener).port();
  }

  /** Returns once it listens. It is ready when it has the rulebook, with or without the caches. */
  public static QueryApi start(Settings settings) {
    return Parts.assemble(parts -> new QueryApi(settings, parts));
  }

  public int port() {
    return port;
  }

  /** Lets the requests in progress end. */
  @Override
  public void close() {
    parts.close();
  }

  /** On a connection of their own, so that no flood of reads can hold a revocation back. */
  private NamedKeys namedKeys(String mysqlUrl, Settings.Query own) {
    Database database = parts.add(new Database(mysqlUrl, 1, own.mysqlTimeout()));
    return parts.add(
        NamedKeys.follow(
            () ->
                database.jdbi().withHandle(KeyTable::live).stream()
                    .map(key -> new NamedKeys.Live(key.name(), key.role(), key.sha256()))
                    .toList(),
            Clock.systemUTC()));
  }

  private Followers tiers(Settings settings, GuardedMySql mysql) {
    Settings.Cache cache = settings.cache();
    var options =
        new RedisOptions(
            settings.redis().url(), settings.redis().caFile(), settings.redis().timeout());
    Redis redis = parts.add(Redis.connect(options, settings.query().redisQueue()));
    var loader = new Loader(new Entries(redis, cache.lease()), mysql, cache, metrics);
    var freshness = new Freshness(cache.markMaxAge());
    Gauge.builder("rebate.cache.mark.age.seconds", freshness::markAgeSeconds).register(metrics);
    return new Followers(
        new Keys(settings.redis().prefix()),
        new TieredCache(freshness, loader, cache, metrics),
        parts.add(new OrderFilter(mysql, cache.bloomOrders(), metrics)),
        parts.add(new CurrentRules(mysql)),
        freshness);
  }

  private List<Route> routes(GuardedMySql mysql) {
    TieredCache cache = node.cache();
    Keys keys = node.keys();
    var balances = new Balances(cache, keys);
    var lists = new OrderLists(cache, mysql, keys);
    var orders = new Orders(cache, keys, node.filter(), node.freshness());
    var ledger =
        new History<>(cache, mysql, Kind.LEDGER, keys::ledger, ShownEntry::page, ShownEntry::id);
    var withdrawals =
        new History<>(
            cache,
            mysql,
            Kind.WITHDRAWALS,
            keys::withdrawals,
            ShownWithdrawal::page,
            ShownWithdrawal::id);
    var quotes = new Quotes(cache, keys, node.rules());
    return List.of(
        new Route("/v1/users/{user}/balance", Kind.BALANCE, balances, metrics),
        new Route("/v1/users/{user}/orders", Kind.ORDERS, lists, metrics),
        new Route("/v1/orders/{network}/{order}", Kind.ORDER, orders, metrics),
        new Route("/v1/users/{user}/ledger", Kind.LEDGER, ledger, metrics),
        new Route("/v1/users/{user}/withdrawals", Kind.WITHDRAWALS, withdrawals, metrics),
        new Route("/v1/products/{network}/{item}/commission", Kind.PRODUCT, quotes, metrics));
  }

  private Router router(Vertx vertx) {
    Router router =
        BaseRouter.create(
            vertx, metrics, () -> node.rules().isLoaded() ? List.of() : List.of("the rulebook"));
    BaseRouter.describe(router, Resources.getResource(QueryApi.class, "openapi.json"));
    return router;
  }
}
