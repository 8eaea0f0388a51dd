package io.rebate.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rebate.store.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class VitalsTest {
  @AutoClose private final TestGateway install = new TestGateway();
  private final MeterRegistry metrics = new SimpleMeterRegistry();

  @Test
  void measuresWhatWaitsWhileNoJobAndNoCacheWriterRuns() throws Exception {
    var topic = new TopicPartition(install.kafka.topics().orders("native"), 0);
    try (var producer = install.kafka.producer("test");
        var admin = install.kafka.admin("test")) {
      for (int hours = 3; hours > 0; hours--) {
        long at = Instant.now().minus(Duration.ofHours(hours)).toEpochMilli();
        producer.send(new ProducerRecord<>(topic.topic(), 0, at, null, new byte[100])).get();
      }
      admin
          .alterConsumerGroupOffsets(
              install.kafka.topics().ordersGroup(), Map.of(topic, new OffsetAndMetadata(1)))
          .all()
          .get();
    }
    install.book(
        TestGateway.order("late", "'userId':'1',")
            + "\n"
            + TestGateway.order("just-due", "'userId':'1',"));
    install
        .database
        .jdbi()
        .useHandle(sql -> {
          sql.execute(
              "INSERT INTO due_orders SELECT "
                  + Database.NOW
                  + " - IF(order_id = 'late', 600000, 0), user_id, network, order_id FROM orders");
          sql.execute("UPDATE outbox SET created_at = created_at - 900000");
        });

    try (var vitals =
        new Vitals(install.database.jdbi(), install.kafka, List.of("pdd", "native"), metrics)) {
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() ->
              metrics.find("rebate.backlog.records").gauges().stream()
                      .noneMatch(gauge -> Double.isNaN(gauge.value()))
                  && !Double.isNaN(value("rebate.paused")));
    }

    assertThat(value("rebate.backlog.records", "network", "native")).isEqualTo(2);
    assertThat(value("rebate.backlog.age.seconds", "network", "native")).isBetween(7200.0, 7500.0);
    assertThat(value("rebate.backlog.age.seconds", "network", "pdd")).isZero();
    assertThat(value("rebate.holds.overdue")).isEqualTo(1);
    assertThat(value("rebate.outbox.age.seconds")).isBetween(900.0, 1200.0);
    assertThat(value("rebate.dead.letters.waiting")).isZero();
  }

  private double value(String name, String... tags) {
    return metrics.get(name).tags(tags).gauge().value();
  }
}
