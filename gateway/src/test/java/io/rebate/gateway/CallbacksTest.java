package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.INGEST;
import static io.rebate.gateway.TestGateway.bytes;
import static io.rebate.gateway.TestGateway.json;
import static io.rebate.gateway.TestGateway.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.core.format.Network;
import io.rebate.core.format.Payload;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CallbacksTest {
  private static final String PATH = "/v1/callbacks/native";

  @AutoClose private static final TestGateway api = new TestGateway();

  @Test
  void eachRowIsARecordOnWhichTheJobReachesTheSameVerdict() throws PayloadException {
    long seed = new Random().nextLong();
    var random = new Random(seed);
    List<String> rows = new ArrayList<>();
    List<Integer> bad = new ArrayList<>();
    for (int i = 1; i <= 500; i++) {
      boolean good = random.nextInt(4) > 0;
      rows.add(order("A" + i, good ? "'title':'毛衣 100% & 🧶'," : "'userId':'-1',"));
      if (!good) {
        bad.add(i);
      }
    }
    String body = random.nextBoolean() ? rows.toString() : "\uFEFF" + String.join("\r\n\r\n", rows);
    int before = api.nativeRecords().size();

    JsonNode receipt =
        api.call(INGEST, "POST", PATH, body, "Content-Type", "application/x-www-form-urlencoded")
            .expect(202);

    assertThat(receipt.get("accepted").asInt()).as("seed %s", seed).isEqualTo(500 - bad.size());
    assertThat(receipt.findValues("row")).map(JsonNode::asInt).as("seed %s", seed).isEqualTo(bad);
    var records = api.nativeRecords().stream().skip(before).toList();
    assertThat(records).hasSize(500);
    Network network = api.settings.networks().find("native").orElseThrow();
    List<String> reasons = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      var record = records.get(i);
      assertThat(record.value()).as("seed %s", seed).isEqualTo(bytes(rows.get(i)));
      assertThat(record.timestamp()).isEqualTo(records.get(0).timestamp());
      var read = network.read(record.value(), Instant.ofEpochMilli(record.timestamp()));
      if (read.rows().get(0) instanceof Row.Refused refused) {
        reasons.add(refused.reason());
      }
    }
    assertThat(reasons).as("seed %s", seed).isEqualTo(receipt.findValuesAsString("reason"));
  }

  @Test
  void makingTheTopicsAgainKeepsWhatTheyHold() {
    api.post(PATH, order("kept", "")).expect(202);
    int before = api.nativeRecords().size();

    api.kafka.createTopics(List.of("native", "added"));

    assertThat(api.nativeRecords()).hasSize(before);
  }

  @Test
  void aRowAsLargeAsABodyFitsInKafka() {
    var random = new Random(1);
    var noise = new StringBuilder();
    random.ints(Payload.MAX_BYTES - 300, 'a', 'z').forEach(noise::appendCodePoint);

    assertThat(api.post(PATH, order("big", "'note':'" + noise + "',")).expect(202))
        .isEqualTo(json("{'accepted':1,'rejected':[]}"));
  }

  @Test
  void aPayloadThatFailsAsAWholeLeavesNoRecord() {
    int before = api.nativeRecords().size();

    api.post(PATH, "").expectProblem(400, "malformed_json");
    api.post(PATH, "orderId=1").expectProblem(400, "malformed_json");
    api.post(PATH, " ".repeat(Payload.MAX_BYTES + 1)).expectProblem(413, "body_too_large");
    api.post(PATH, "{}\n".repeat(Payload.MAX_ROWS + 1)).expectProblem(413, "body_too_large");
    api.post("/v1/callbacks/pdd", "{'error_response':{'error_code':70031,'error_msg':'slow down'}}")
        .expectProblem(422, "network_error", "slow down");
    assertThat(api.post(PATH, "[]").expect(202).get("accepted").asInt()).isZero();

    assertThat(api.nativeRecords()).hasSize(before);
  }
}
