package io.rebate.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.core.Json;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.message.Invalidation;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.servers.TestServers;
import io.rebate.service.Kafka;
import io.rebate.service.settings.Settings;
import io.rebate.store.Database;
import io.rebate.store.Migrations;
import io.rebate.store.booking.Books;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import tools.jackson.databind.JsonNode;

/** A gateway with a schema and topics of its own, and a client for it. JSON here has ' for ". */
final class TestGateway implements AutoCloseable {
  static final String ADMIN = "admin-key-for-the-tests";
  static final String APP = "app-key-for-the-tests";
  static final String INGEST = "ingest-key-for-the-tests";
  static final String JWT_SECRET = "a-secret-that-signs-tokens-in-the-tests";

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  final Settings settings;
  final Database database;
  final Kafka kafka;
  final Gateway gateway;

  /** The gateway runs with the grants that it has in production. */
  final String gatewaysUrl;

  record Answer(int status, HttpHeaders headers, String text) {
    JsonNode json() {
      return parse(text);
    }

    JsonNode expect(int expected) {
      assertThat(status).as(text).isEqualTo(expected);
      return json();
    }

    void expectProblem(int expected, String code, String... details) {
      assertThat(expect(expected).path("code").asString()).as(text).isEqualTo(code);
      assertThat(headers.firstValue("Content-Type")).contains("application/problem+json");
      for (String detail : details) {
        assertThat(json().path("detail").asString()).contains(detail);
      }
    }
  }

  TestGateway() {
    this(Map.of());
  }

  TestGateway(Map<String, String> overrides) {
    Map<String, String> values = new HashMap<>(overrides);
    values.computeIfAbsent("mysql.url", name -> TestServers.mysqlUrl());
    values.computeIfAbsent("kafka", name -> TestServers.kafka());
    values.putAll(Map.of("admin.key", ADMIN, "app.key", APP, "ingest.key", INGEST));
    values.putAll(Map.of("jwt.secret", JWT_SECRET, "gateway.port", "0", "networks", "native,pdd"));
    values.put("kafka.topic-prefix", UUID.randomUUID().toString());
    values.put("kafka.order-partitions", "1");
    settings = Settings.of(values);
    database = new Database(settings.mysql().url(), 2, Duration.ofSeconds(20));
    Migrations.apply(
        database, Rulebook.read(bytes("{'rules':[{'id':'all','shareBps':6000,'hold':'P1D'}]}")));
    kafka = new Kafka(settings.kafka());
    kafka.createTopics(settings.networks().names());
    gatewaysUrl = TestServers.mysqlUrlAs("rebate_gateway", settings.mysql().url());
    values.put("mysql.url", gatewaysUrl);
    gateway = Gateway.start(Settings.of(values));
    awaitReady(200);
  }

  void awaitReady(int status) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(40))
        .until(() -> get("/health/ready").status() == status);
  }

  Answer get(String path) {
    return call(ADMIN, "GET", path, "");
  }

  /** Makes a named key, and returns it. */
  String newKey(String name, String role) {
    String request = "{'name':'%s','role':'%s'}".formatted(name, role);
    return post("/v1/keys", request).expect(201).get("key").asString();
  }

  Answer put(String path, String json, String... headers) {
    return call(ADMIN, "PUT", path, json, headers);
  }

  Answer post(String path, String json, String... headers) {
    return call(ADMIN, "POST", path, json, headers);
  }

  /** Holds every answer against the OpenAPI document. */
  Answer call(String key, String method, String path, String json, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + gateway.port() + path))
            .version(HttpClient.Version.HTTP_1_1)
            .timeout(Duration.ofSeconds(40))
            .method(method, BodyPublishers.ofByteArray(bytes(json)));
    if (key != null) {
      request.header("Authorization", "Bearer " + key);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    var response = HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
    var answer = new Answer(response.statusCode(), response.headers(), response.body());
    if (path.startsWith("/v1/") && answer.status() < 300) {
      OpenApi.check(method, response.uri().getRawPath(), answer);
    }
    return answer;
  }

  /** A confirmed native order with a commission of 1,000 fen, whose hold is long over. */
  static String order(String id, String moreFields) {
    return ("{'orderId':'%s','status':'confirmed','paidFen':9900,'commissionFen':1000,%s"
            + "'createdAt':'2024-11-11T00:00:07+08:00','modifiedAt':'2024-11-15T09:00:00+08:00'}")
        .formatted(id, moreFields);
  }

  /** Books native rows, as the orders job would. */
  void book(String rows) throws PayloadException {
    var read = Networks.DEFAULT.find("native").orElseThrow().read(bytes(rows), Instant.now());
    new Books(database.jdbi())
        .book(read.rows().stream().map(row -> ((Row.Accepted) row).facts()).toList());
  }

  long count(String tableAndCondition) {
    String query = "SELECT COUNT(*) FROM " + tableAndCondition;
    return database.jdbi().withHandle(sql -> sql.select(query).mapTo(long.class).one());
  }

  /** All that is on the native network's topic now. */
  List<ConsumerRecord<byte[], byte[]>> nativeRecords() {
    return records(kafka.topics().orders("native"));
  }

  List<Invalidation> invalidations() {
    return records(kafka.topics().invalidations()).stream()
        .map(record -> Invalidation.decode(record.value()))
        .toList();
  }

  static JsonNode json(String json) {
    return parse(json.replace('\'', '"'));
  }

  static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  static JsonNode parse(String text) {
    return Json.MAPPER.readTree(text);
  }

  @Override
  public void close() {
    gateway.close();
    database.close();
  }

  private List<ConsumerRecord<byte[], byte[]>> records(String topic) {
    var partition = new TopicPartition(topic, 0);
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (var consumer = kafka.consumer("test", Map.of("fetch.max.wait.ms", 10))) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      while (records.size() < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }
}
