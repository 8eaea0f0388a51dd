package io.rebate.gateway;

import com.google.common.io.Resources;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rebate.core.format.Networks;
import io.rebate.gateway.api.Dispatcher;
import io.rebate.gateway.api.Lane;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.gateway.pull.PullRoutes;
import io.rebate.gateway.pull.Pullers;
import io.rebate.service.Kafka;
import io.rebate.service.Telemetry;
import io.rebate.service.auth.Authenticator;
import io.rebate.service.auth.NamedKeys;
import io.rebate.service.http.BaseRouter;
import io.rebate.service.http.Listener;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import io.rebate.store.booking.Rulebooks;
import io.rebate.store.desk.DeadLetterTray;
import io.vertx.ext.web.Router;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.jdbi.v3.core.Jdbi;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that comes in: the networks' callbacks, and the app's and the operator's calls. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** One for each chore that uses MySQL, the count of what is owed, and the large calls. */
  private static final int BACKGROUND_CONNECTIONS = 9;

  private static final int THREADS_PER_NEIGHBOUR = 4;

  /** The last one opened is the first one closed. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private final Map<Route, Lane> routes = new LinkedHashMap<>();
  private int port;

  private Gateway() {}

  /** Returns once it listens, even while MySQL or Kafka is away; it is then not ready. */
  public static Gateway start(Settings settings) {
    var gateway = new Gateway();
    try {
      gateway.open(settings);
    } catch (RuntimeException e) {
      gateway.close();
      throw e;
    }
    LOG.info("Listening on {}:{}", settings.http().host(), gateway.port);
    return gateway;
  }

  public int port() {
    return port;
  }

  /** Lets the requests in progress end first. */
  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("A part did not close", e);
      }
    }
  }

  Set<Route> routes() {
    return routes.keySet();
  }

  private void open(Settings settings) {
    PrometheusMeterRegistry metrics = Telemetry.start(settings);
    Networks networks = settings.networks();
    var kafka = new Kafka(settings.kafka());
    int connections = settings.gateway().mysqlConnections() + BACKGROUND_CONNECTIONS;
    Database database =
        own(new Database(settings.mysql().url(), connections, settings.gateway().mysqlTimeout()));
    NamedKeys keys = own(KeyRoutes.follow(database.jdbi()));
    var authenticator = new Authenticator(settings.secrets(), Clock.systemUTC(), keys);
    var dispatcher = new Dispatcher(authenticator, networks, metrics);

    Intake intake = own(new Intake(kafka));
    Pullers pullers = own(new Pullers(settings, database.jdbi(), intake, metrics));
    addRoutes(settings.gateway(), database, kafka, intake, keys, metrics);
    Vitals vitals = own(new Vitals(database.jdbi(), kafka, networks.names(), metrics));
    addOversight(settings, database.jdbi(), vitals);
    var console = new ConsoleFiles();
    List<Chore> probes = probes(database, kafka, networks);
    Listener listener =
        Listener.start(
            settings.http(),
            settings.gateway().port(),
            Listener.Loops.of(Math.max(1, CORES / 2)),
            vertx -> {
              Router router = BaseRouter.create(vertx, metrics, () -> failing(probes));
              BaseRouter.describe(router, Resources.getResource(Gateway.class, "openapi.json"));
              dispatcher.mount(router, routes);
              console.mount(router);
              return router;
            });
    port = own(listener).port();
    own(Chore.start("pullers", pullers::tend));
  }

  private void addRoutes(
      Settings.Gateway limits,
      Database database,
      Kafka kafka,
      Intake intake,
      NamedKeys keys,
      MeterRegistry metrics) {
    Desk desk = own(new Desk(database, kafka, metrics));
    var adopter = new Adopter(desk);
    own(Chore.start("adoptions", adopter::finishAll));
    var corrector = new Corrector(desk);
    own(Chore.start("corrections", corrector::finishAll));

    add(own(new Lane("callbacks", CORES, limits)), new CallbackRoutes(intake, metrics));
    add(
        own(new Lane("books", limits.mysqlConnections(), limits)),
        new UserRoutes(desk),
        new WithdrawalRoutes(desk),
        new WithdrawalLists(desk),
        new ClaimRoutes(desk, adopter),
        new LookupRoutes(database.jdbi()),
        new KeyRoutes(desk, keys),
        new ActionRoutes(desk),
        new BindingRoutes(desk, adopter),
        new RulebookRoutes(desk),
        new ProductRoutes(desk),
        new PullRoutes(database.jdbi()),
        new CorrectionRoutes(desk, corrector),
        new AdjustmentRoutes(desk),
        new ControlRoutes(desk),
        new OrderRoutes(database.jdbi()),
        new DeadLetterRoutes(new DeadLetterTray(database.jdbi()), intake));
  }

  /** Flink and query-api each get a lane, so that one that hangs holds up nothing else. */
  private void addOversight(Settings settings, Jdbi jdbi, Vitals vitals) {
    var query = new QueryNode(settings.query().url());
    var pulse = new Pulse(jdbi, vitals, query);
    own(Chore.start("the overview's charts", Pulse.INTERVAL, pulse::beat));
    var jobs = new JobWatch(jdbi, settings.flink().url());
    own(Chore.start("the jobs' state", JobWatch.INTERVAL, jobs::look));
    String webUrl = settings.flink().webUrl().or(settings.flink()::url).orElse(null);
    var reports = new ReportRoutes(jdbi, own(new OwedCount(jdbi)));
    Settings.Gateway limits = settings.gateway();
    add(own(new Lane("reports", 2, limits)), reports, new OverviewRoutes(jdbi, pulse, jobs));
    add(own(new Lane("query-api", THREADS_PER_NEIGHBOUR, limits)), query);
    add(own(new Lane("flink", THREADS_PER_NEIGHBOUR, limits)), new JobRoutes(jdbi, jobs, webUrl));
  }

  /** They ask for what {@code rebate migrate} makes, so an install that lacks it is not ready. */
  private List<Chore> probes(Database database, Kafka kafka, Networks networks) {
    Admin admin = kafka.admin("rebate-gateway-probe");
    parts.push(() -> admin.close(Duration.ZERO));
    List<String> topics = networks.names().stream().map(kafka.topics()::orders).toList();
    return List.of(
        own(Chore.start("MySQL's tables", () -> database.jdbi().useHandle(Rulebooks::newest))),
        own(
            Chore.start(
                "Kafka's topics", () -> admin.describeTopics(topics).allTopicNames().get())));
  }

  private static List<String> failing(List<Chore> probes) {
    return probes.stream().filter(probe -> !probe.succeeded()).map(Chore::name).toList();
  }

  private void add(Lane lane, Routes... groups) {
    for (Routes group : groups) {
      group.routes().forEach(route -> routes.put(route, lane));
    }
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }
}
