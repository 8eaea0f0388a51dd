package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.servers.KafkaServer;
import io.rebate.servers.MySqlServer;
import io.rebate.servers.TestServers;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutagesTest {
  private static final String CALLBACK = "/v1/callbacks/native";

  @Test
  void withoutKafkaNoCallbackIsAcceptedAndWritesGoOn() {
    KafkaServer kafka = TestServers.sharedKafka();
    try (var api = new TestGateway(Map.of("kafka.timeout", "PT2S"))) {
      kafka.freeze();

      api.put("/v1/products/native/1", "{'title':'a','priceFen':1,'commissionBps':1}").expect(200);
      api.post(CALLBACK, order("A", "").repeat(1000)).expectProblem(503, "unavailable", "Kafka");
      assertThat(api.count("outbox")).isOne();
      api.awaitReady(503);

      kafka.resume();
      api.awaitReady(200);
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> api.post(CALLBACK, order("A", "")).status() == 202);
    } finally {
      kafka.resume();
    }
  }

  @Test
  void withoutMysqlCallbacksGoOnAndWritesAre503() {
    MySqlServer mysql = TestServers.sharedMySql();
    try (var api = new TestGateway(Map.of("gateway.mysql-timeout", "PT1S"))) {
      mysql.kill();

      api.post(CALLBACK, order("A", "")).expect(202);
      api.put("/v1/users/1", "{}").expectProblem(503, "unavailable", "MySQL");
      api.awaitReady(503);

      mysql.start();
      api.awaitReady(200);
      api.put("/v1/users/1", "{}").expect(200);
    } finally {
      mysql.start();
    }
  }
}
