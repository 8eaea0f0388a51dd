package io.rebate.gateway.pull;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.Json;
import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.order.Facts;
import io.rebate.core.order.OrderKey;
import io.rebate.core.order.OrderStatus;
import io.rebate.core.order.Snapshot;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.gateway.Gateway;
import io.rebate.gateway.pull.Book.Entry;
import io.rebate.servers.TestServers;
import io.rebate.service.Kafka;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import io.rebate.store.Migrations;
import io.rebate.store.pull.Cursors;
import io.rebate.store.pull.FeedId;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import tools.jackson.databind.JsonNode;

/**
 * Stand-ins, topics of their own, and what has arrived on them. Credentials come only with a URL.
 */
final class Rig implements AutoCloseable {
  static final String ADMIN = "admin-key-for-the-tests";

  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final List<OrderStatus> STAGES =
      List.of(OrderStatus.PAID, OrderStatus.CONFIRMED, OrderStatus.INVALID);

  final Map<String, String> values = new HashMap<>();
  final List<String> progress = new ArrayList<>();
  long refused;

  private final List<StandIn> networks;
  private final List<Gateway> gateways = new ArrayList<>();
  private final Map<OrderKey, Facts> arrived = new HashMap<>();
  private Consumer<byte[], byte[]> consumer;
  private Database database;
  private long records;

  Rig(StandIn... networks) {
    this.networks = List.of(networks);
    this.networks.forEach(network -> values.putAll(network.settings()));
    values.put("networks", String.join(",", Stream.of(networks).map(each -> each.name).toList()));
    values.putAll(Map.of("admin.key", ADMIN, "gateway.port", "0", "kafka", TestServers.kafka()));
    values.put("kafka.topic-prefix", UUID.randomUUID().toString());
    values.put("kafka.order-partitions", "1");
    values.putAll(Map.of("pull.interval", "PT0.1S", "pull.backoff", "PT0.005S"));
  }

  static StandIn standIn(String name) {
    return switch (name) {
      case "taobao" -> new TaobaoStandIn();
      case "pdd" -> new PddStandIn();
      default -> new JdStandIn();
    };
  }

  Rig withTopics() {
    Settings settings = Settings.of(values);
    var kafka = new Kafka(settings.kafka());
    kafka.createTopics(settings.networks().names());
    consumer = kafka.consumer("test", Map.of("fetch.max.wait.ms", 10, "max.poll.records", 10_000));
    consumer.assign(
        networks.stream()
            .map(network -> new TopicPartition(kafka.topics().orders(network.name), 0))
            .toList());
    consumer.assignment().forEach(partition -> consumer.seek(partition, 0));
    return this;
  }

  Rig withTables() {
    String url = TestServers.mysqlUrl();
    database = new Database(url, 1, Duration.ofSeconds(20));
    String rules = "{\"rules\":[{\"id\":\"all\",\"shareBps\":6000,\"hold\":\"P1D\"}]}";
    Migrations.apply(database, Rulebook.read(rules.getBytes(UTF_8)));
    values.put("mysql.url", TestServers.mysqlUrlAs("rebate_gateway", url));
    return this;
  }

  Cursors cursors() {
    return new Cursors(database.jdbi());
  }

  /** As if a gateway had pulled until then, and been down since. */
  void downSince(long second) {
    for (StandIn network : networks) {
      cursors().begin(new FeedId(network.name, "orders"), Instant.ofEpochSecond(second));
      if (network instanceof TaobaoStandIn) {
        cursors().begin(new FeedId(network.name, "refunds"), Instant.ofEpochSecond(second));
      }
    }
  }

  Gateway startGateway() {
    Gateway gateway = Gateway.start(Settings.of(values));
    gateways.add(gateway);
    return gateway;
  }

  Backfill.Result backfill(long from, long to) {
    return Backfill.run(
        Settings.of(values),
        network(networks.get(0).name).format(),
        Instant.ofEpochSecond(from),
        Instant.ofEpochSecond(to),
        progress::add);
  }

  static HttpResponse<String> call(Gateway gateway, String method, String path, String body) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + gateway.port() + path))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Authorization", "Bearer " + ADMIN)
            .method(method, BodyPublishers.ofString(body));
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
  }

  static JsonNode status(Gateway gateway) throws IOException {
    return Json.MAPPER.readTree(call(gateway, "GET", "/v1/pulls", "").body());
  }

  static String metrics(Gateway gateway) {
    return call(gateway, "GET", "/metrics", "").body();
  }

  static void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(30))
        .until(condition);
  }

  long records() throws PayloadException {
    readTopics();
    return records;
  }

  /** The network's orders whose newest row on the topic is not their present state. */
  List<Entry> stale(StandIn network) throws PayloadException {
    readTopics();
    return network.orders.all().stream().filter(order -> !isCurrent(network, order)).toList();
  }

  List<Entry> staleRefunds(TaobaoStandIn taobao) throws PayloadException {
    readTopics();
    return taobao.refunds.all().stream()
        .filter(refund ->
            facts(taobao, refund).refunds().stream()
                .noneMatch(found -> found.commissionFen() == refund.fen()))
        .toList();
  }

  private boolean isCurrent(StandIn network, Entry order) {
    Snapshot found = facts(network, order).snapshot();
    return found != null
        && found.status() == STAGES.get(order.stage())
        && found.commissionFen() == order.fen()
        && found.modifiedAt().getEpochSecond() == order.updated();
  }

  private Facts facts(StandIn network, Entry entry) {
    var key = new OrderKey(network.name, network.orderId(entry));
    return arrived.getOrDefault(key, Facts.none(key));
  }

  /** Merges the rows as the orders job does. */
  private void readTopics() throws PayloadException {
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      for (var record : consumer.poll(Duration.ofMillis(100))) {
        Network network = network(record.topic().substring(record.topic().lastIndexOf('.') + 1));
        records++;
        for (Row row : network.read(record.value(), Instant.now()).rows()) {
          if (row instanceof Row.Accepted accepted) {
            arrived.merge(accepted.facts().key(), accepted.facts(), Facts::merge);
          } else {
            refused++;
          }
        }
      }
    }
  }

  private static Network network(String name) {
    return Networks.DEFAULT.find(name).orElseThrow();
  }

  /** Whatever else a test shows, no call may have broken a rule that the puller knows. */
  @Override
  public void close() {
    gateways.forEach(Gateway::close);
    networks.forEach(StandIn::close);
    if (consumer != null) {
      consumer.close();
    }
    if (database != null) {
      database.close();
    }
    networks.forEach(network -> assertThat(network.events).doesNotContain("parameters", "too old"));
  }
}
