package io.rebate.e2e;

import static io.rebate.e2e.Observer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.rebate.cli.flink.FlinkCluster;
import io.rebate.cli.flink.Job;
import io.rebate.cli.flink.Launch;
import io.rebate.cli.sale.Api;
import io.rebate.cli.sale.Player;
import io.rebate.cli.sale.Sale;
import io.rebate.cli.sale.Step;
import io.rebate.servers.Home;
import io.rebate.servers.Server;
import io.rebate.service.flink.Run;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import tools.jackson.databind.JsonNode;

/** The procedures of docs/operations.md, on a {@link Site}. See docs/development.md to run it. */
@Tag("slow")
@EnabledIfEnvironmentVariable(named = "FLINK_HOME", matches = ".+")
class ProductionTest {
  private static final long PAYEE = 77;

  @AutoClose private static Site site;
  private static FlinkCluster cluster;
  private static Api flink;
  private static Api gateway;
  private static Client client;
  private static Player player;
  private static Observer observer;

  @BeforeAll
  static void deployTwiceAtOnce() throws IOException {
    site = new Site();
    site.start(Path.of(System.getenv("FLINK_HOME")));
    cluster = new FlinkCluster(site.flink.get(0).url());
    flink = api(site.flink.get(0));
    gateway = api(site.services.get(0));
    client = new Client(site.services.get(0).url(), site.adminKey);
    player = new Player(gateway);
    observer = new Observer(gateway, api(site.services.get(1)));

    var other = CompletableFuture.runAsync(() -> site.succeed("jobs", "deploy", "--parallelism=1"));
    site.succeed("jobs", "deploy", "--parallelism=1");
    other.join();
    assertThat(site.succeed("jobs", "deploy")).contains("rebate-orders is already there");
    assertThat(cluster.runs()).filteredOn(run -> !run.hasEnded()).hasSize(2);
    site.services.forEach(Server::awaitReady);
  }

  @AfterAll
  static void theBooksAreRightAndNoPasswordShows() throws IOException {
    assertThat(site.succeed("audit")).contains(" 0 mismatches");
    var pages = new ArrayList<>(List.of("/jobmanager/config", "/jobmanager/environment", "/jars"));
    for (Run run : cluster.runs()) {
      Stream.of("", "/config", "/plan", "/exceptions", "/jobmanager/config", "/checkpoints/config")
          .forEach(page -> pages.add("/jobs/" + run.id() + page));
    }
    for (String page : pages) {
      assertThat(flink.send("GET", page, new byte[0]).body())
          .as(page)
          .doesNotContain(site.password);
    }
    try (Stream<Path> logs = Files.list(site.root.resolve("logs"))) {
      for (Path log : logs.toList()) {
        assertThat(Files.readAllLines(log))
            .as("%s", log)
            .filteredOn(line -> line.contains(site.password))
            .isEmpty();
      }
    }
  }

  @Test
  void upgradesUnderLoadLeaveTheBooksEqualToTheModel() throws IOException {
    Sale sale = Sale.generate(1, 2000, Instant.now());
    player.prepare(sale.setup());
    Iterator<Step> load = sale.steps(1).iterator();
    Launch before = orders();

    Site.Result broken =
        during(
            load,
            () -> site.command("jobs", "upgrade", "--jar", jarThatCannotBook(), "--parallelism=2"));
    assertThat(broken.output()).contains("the old ones run again", "OrderTable");
    assertThat(broken.exit()).isEqualTo(1);
    assertThat(orders()).isEqualTo(before);

    var _ = during(load, () -> site.succeed("jobs", "upgrade", "--parallelism=3"));
    assertThat(load.hasNext()).as("the load outlasted the upgrades").isTrue();
    assertThat(orders().parallelism()).isEqualTo(3);
    assertThat(restored().path("is_savepoint").asBoolean()).isTrue();
    assertThat(flink.get("/taskmanagers").findValues("freeSlots"))
        .map(JsonNode::asInt)
        .hasSize(2)
        .allMatch(free -> free < 4);
    assertThat(site.command("jobs", "rescale", "5").output()).contains("nothing was changed");

    load.forEachRemaining(player::play);
    observer.awaitModel(sale);
    everyQueryNamesAMetricThatExists();
  }

  @Test
  void jobsStopAndComeBackFromAnEarlierSavepoint() {
    Sale sale = Sale.generate(2, 200, Instant.now());
    player.prepare(sale.setup());
    Iterator<Step> load = sale.steps(2).iterator();
    String savepoint = during(load, () -> site.succeed("jobs", "savepoint")).strip();
    assertThat(site.command("jobs", "restore", savepoint).output()).contains("jobs stop");
    assertThat(during(load, () -> site.succeed("jobs", "stop"))).contains("its savepoint is");
    load.forEachRemaining(player::play);

    assertThat(site.command("jobs", "restore", savepoint + "-lost").exit()).isEqualTo(1);
    assertThat(cluster.runs()).allMatch(Run::hasEnded);
    site.succeed("jobs", "restore", savepoint, "--parallelism=1");

    assertThat(restored().path("external_path").asString()).isEqualTo(savepoint);
    observer.awaitModel(sale);
  }

  @Test
  void mySqlIsRestoredFromABackup() {
    Instant from = Instant.now();
    Sale sale = Sale.generate(3, 300, from);
    player.prepare(sale.setup());
    List<Step> steps = sale.steps(3);
    String earlier = sql("SELECT COUNT(*) FROM orders");
    steps.subList(0, steps.size() / 3).forEach(player::play);
    eventually(() -> assertThat(sql("SELECT COUNT(*) FROM orders")).isNotEqualTo(earlier));
    assertThat(client.adjust(PAYEE, "gift", 10_000).statusCode()).isEqualTo(201);
    String inBackup = approved("before", 1000);
    site.shell("mysqldump $LOGIN --single-transaction --hex-blob rebate >backup.sql");
    List<Step> since = steps.subList(steps.size() / 3, steps.size());
    since.forEach(player::play);
    String lost = approved("after", 2000);
    List.of(inBackup, lost).forEach(ProductionTest::pay);
    observer.awaitModel(sale);
    assertThat(observer.balance(PAYEE).availableFen()).isEqualTo(7000);
    cluster.checkpoint(Job.ORDERS);
    String orders = sql("SELECT COUNT(*) FROM orders");

    site.succeed("jobs", "stop", "--no-savepoint");
    site.services.forEach(Server::stop);
    sql("DROP DATABASE rebate; CREATE DATABASE rebate");
    site.shell("mysql $LOGIN rebate <backup.sql");
    sql("UPDATE controls SET paused = TRUE; UPDATE cache_writer SET epoch = NULL");
    site.services.forEach(Server::launch);
    site.services.forEach(Server::awaitReady);
    assertThat(sql("SELECT COUNT(*) FROM orders")).isNotEqualTo(orders);
    assertThat(observer.balance(PAYEE).availableFen()).as("not Redis's 7000").isEqualTo(9000);
    assertThat(client.withdraw(PAYEE, "too soon", 9000).statusCode()).isEqualTo(422);

    since.stream().filter(Step.LateBinding.class::isInstance).forEach(player::play);
    site.succeed("jobs", "replay", "--from", from.toString(), "--parallelism=1");
    assertThat(client.get("/v1/withdrawals/" + lost).statusCode()).isEqualTo(404);
    assertThat(client.adjust(PAYEE, "restore-" + lost, -2000).statusCode()).isEqualTo(201);
    gateway.put("/v1/controls", Map.of("paused", false, "reason", "restored"));
    pay(inBackup);

    observer.awaitModel(sale);
    eventually(() -> assertThat(observer.balance(PAYEE).availableFen()).isEqualTo(7000));
    assertThat(sql("SELECT COUNT(*) FROM orders")).isEqualTo(orders);
  }

  private static void everyQueryNamesAMetricThatExists() throws IOException {
    List<String> exported =
        Stream.concat(
                site.services.stream().map(Daemon::url),
                IntStream.range(0, 3).mapToObj(i -> "http://127.0.0.1:" + site.metricsPort(i)))
            .flatMap(url -> new Client(url, "none").get("/metrics").body().lines())
            .map(line -> line.split("[{ ]", 2)[0])
            .distinct()
            .toList();
    for (String file : List.of("grafana-dashboard.json", "prometheus/alerts.yml")) {
      Stream<String> named =
          Pattern.compile("\\b(rebate|flink|jvm|process)_\\w+")
              .matcher(Files.readString(Home.conf(file)))
              .results()
              .map(MatchResult::group);
      assertThat(named)
          .as(file)
          .isNotEmpty()
          .filteredOn(name -> !exported.contains(name))
          .isEmpty();
    }
  }

  /** Delivers steps for as long as the work takes. */
  private static <T> T during(Iterator<Step> load, Supplier<T> work) {
    CompletableFuture<T> result = CompletableFuture.supplyAsync(work);
    while (!result.isDone() && load.hasNext()) {
      player.play(load.next());
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
    }
    return result.join();
  }

  /** It is accepted and starts, and fails only when it meets an order. */
  private static String jarThatCannotBook() {
    Path jar = site.root.resolve("broken.jar");
    try (FileSystem files = FileSystems.newFileSystem(Files.copy(site.jobsJar(), jar))) {
      Files.delete(files.getPath("io/rebate/store/booking/OrderTable.class"));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return jar.toString();
  }

  private static String approved(String key, long fen) {
    String id = Client.json(client.withdraw(PAYEE, key, fen)).required("id").asString();
    gateway.post(Api.path("withdrawals", id, "approve"), "");
    return id;
  }

  private static void pay(String id) {
    gateway.post(Api.path("withdrawals", id, "pay"), "");
    gateway.post(Api.path("withdrawals", id, "paid"), "{\"reference\": \"transfer-" + id + "\"}");
  }

  private static Launch orders() {
    return cluster.launchOf(cluster.active(Job.ORDERS).orElseThrow());
  }

  private static JsonNode restored() {
    String id = cluster.active(Job.ORDERS).orElseThrow().id();
    return flink.get("/jobs/" + id + "/checkpoints").at("/latest/restored");
  }

  private static String sql(String statements) {
    return site.shell("mysql $LOGIN --skip-column-names rebate --execute \"$1\"", statements);
  }

  private static Api api(Daemon server) {
    return new Api(URI.create(server.url()), site.adminKey);
  }
}
