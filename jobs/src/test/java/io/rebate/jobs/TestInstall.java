package io.rebate.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rebate.core.format.Network;
import io.rebate.core.format.Networks;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.core.message.Topics;
import io.rebate.core.order.Facts;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.servers.TestServers;
import io.rebate.store.Database;
import io.rebate.store.Migrations;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Empty books that pay half of a commission one second after its confirmation. */
final class TestInstall implements AutoCloseable {
  static final Instant LONG_AGO = Instant.parse("2024-11-11T00:00:00Z");
  private static final Network NATIVE = Networks.DEFAULT.find("native").orElseThrow();

  final String url;
  final Database database;

  TestInstall() {
    this(TestServers.mysqlUrl());
  }

  /** Migrates whatever is there. */
  TestInstall(String url) {
    this.url = url;
    database = new Database(url, 2, Database.BOOKING_TIMEOUT);
    String rules = "{\"rules\": [{\"id\": \"all\", \"shareBps\": 5000, \"hold\": \"PT1S\"}]}";
    Migrations.apply(database, Rulebook.read(rules.getBytes(UTF_8)));
  }

  /** An order of user 1 with 200 fen of commission. */
  static String order(String id, String status, Instant modifiedAt) {
    return """
    {"orderId": "%s", "userId": "1", "title": "茶 🍵", "status": "%s", "paidFen": 900, \
    "commissionFen": 200, "createdAt": "%s", "modifiedAt": "%s"}\
    """
        .formatted(id, status, LONG_AGO, modifiedAt);
  }

  static String refund(String id, String refundId, String status) {
    return """
    {"orderId": "%s", "refundId": "%s", "status": "%s", "commissionFen": 50, "modifiedAt": "%s"}\
    """
        .formatted(id, refundId, status, LONG_AGO);
  }

  static Facts event(String json) throws PayloadException {
    return ((Row.Accepted) NATIVE.read(json.getBytes(UTF_8), Instant.now()).rows().get(0)).facts();
  }

  /** As a JobManager's environment would have them. */
  Map<String, String> variables(Topics topics) {
    return Map.of(
        "REBATE_KAFKA",
        TestServers.kafka(),
        "REBATE_MYSQL_URL",
        url,
        "REBATE_KAFKA_TOPIC_PREFIX",
        topics.prefix(),
        "REBATE_NETWORKS",
        "native");
  }

  List<String> select(String query) {
    return database.jdbi().withHandle(sql -> sql.select(query).mapTo(String.class).list());
  }

  /** User 1's money as "pending/available". */
  String balance() {
    return String.join("", select("SELECT CONCAT(pending_fen, '/', available_fen) FROM accounts"));
  }

  @Override
  public void close() {
    database.close();
  }
}
