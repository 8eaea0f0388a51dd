package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.bytes;
import static io.rebate.gateway.TestGateway.json;
import static io.rebate.gateway.TestGateway.order;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DeadLettersTest {
  private static final String PATH = "/v1/dead-letters";
  private static final String BAD = order("bad", "'userId':'-1',");

  @AutoClose private static final TestGateway api = new TestGateway();

  private int recordsBefore;

  @BeforeEach
  void emptyTheTray() {
    api.database.jdbi().useHandle(sql -> sql.execute("TRUNCATE dead_letters"));
    recordsBefore = api.nativeRecords().size();
  }

  @Test
  void pagesGoFromTheNewestWithNoGapOrRepeat() {
    store(5, "native", BAD, false);
    store(1, "pdd", "<html>", false);
    List<String> ids = new ArrayList<>();
    JsonNode page = json("{'next':''}");
    while (!page.get("next").isNull()) {
      page =
          api.get(PATH + "?network=native&limit=2&cursor=" + page.get("next").asString())
              .expect(200);
      ids.addAll(page.findValuesAsString("id"));
    }

    assertThat(ids).containsExactly("5", "4", "3", "2", "1");
    assertThat(api.get(PATH).expect(200).at("/items/0/payload").asString()).isEqualTo("<html>");
    for (String query : List.of("limit=0", "limit=101", "cursor=eA", "cursor=*", "replayed=1")) {
      api.get(PATH + "?" + query).expectProblem(400, "invalid_parameter", query.substring(0, 5));
    }
  }

  @Test
  void aLetterThatWouldBeRefusedAgainStaysUntilItIsCorrected() {
    store(1, "native", BAD, false);
    assertThat(api.post(PATH + "/1/replay", "").expect(202).at("/rejected/0/reason").asString())
        .contains("userId");
    assertThat(sent()).isEmpty();
    assertThat(api.get(PATH).json().get("items")).hasSize(1);

    String corrected = order("bad", "'userId':'1',");
    assertThat(api.post(PATH + "/1/replay", corrected).expect(202).get("replayed").asInt()).isOne();

    assertThat(sent()).containsExactly(bytes(corrected));
    assertThat(api.get(PATH).json().get("items")).isEmpty();
    assertThat(api.get(PATH + "?replayed=true").json().get("items")).hasSize(1);
    api.post(PATH + "/2/replay", "").expectProblem(404, "not_found");
  }

  @Test
  void anEmptyArrayClosesALetterThatNothingCanMend() {
    store(1, "native", order("start", ""), true);
    String corrections = "actions WHERE action = 'dead-letters.correct'";
    long logged = api.count(corrections);

    api.post(PATH + "/1/replay", "[]").expect(202);

    assertThat(api.count(corrections)).isEqualTo(logged + 1);
    assertThat(sent()).isEmpty();
    assertThat(api.get(PATH).json().get("items")).isEmpty();
  }

  @Test
  void aBulkReplayTakesAllThatCanGoAndNamesTheRest() {
    store(1, "native", BAD, false);
    store(1, "native", order("start", ""), true);
    store(1, "gone", order("elsewhere", ""), false);
    store(130, "native", order("good", ""), false);
    api.post(PATH + "/replay", "{'ids':['4',999]}").expectProblem(404, "not_found", "999");
    assertThat(api.post(PATH + "/replay", "{'ids':['4',4,5]}").expect(202).get("replayed").asInt())
        .isEqualTo(2);

    JsonNode outcome = api.post(PATH + "/replay", "{}").expect(202);

    assertThat(outcome.get("replayed").asInt()).isEqualTo(128);
    assertThat(outcome.findValuesAsString("id")).containsExactly("3", "2", "1");
    assertThat(sent()).hasSize(130);
    assertThat(api.count("dead_letters WHERE replayed_at IS NULL")).isEqualTo(3);
  }

  @Test
  void lettersAreGroupedListedAndReplayedByReason() {
    store(3, "native", order("good", ""), false);
    store(1, "pdd", BAD, false);
    api.database
        .jdbi()
        .useHandle(sql ->
            sql.execute(
                "UPDATE dead_letters SET reason = IF(id = 1, '太长: 1', CONCAT('refused: ', id))"));

    assertThat(api.get(PATH + "/groups").expect(200).get("groups").findValuesAsString("letters"))
        .containsExactly("2", "1", "1");
    assertThat(
            api.get(PATH + "?network=native&reason=refused").expect(200).findValuesAsString("id"))
        .containsExactly("3", "2");
    api.post(PATH + "/replay", "{'network':'native','reason':'太长'}").expect(202);
    assertThat(api.get(PATH).expect(200).findValuesAsString("id")).containsExactly("4", "3", "2");
  }

  private List<byte[]> sent() {
    return api.nativeRecords().stream().skip(recordsBefore).map(record -> record.value()).toList();
  }

  private static void store(int copies, String network, String payload, boolean truncated) {
    String insert =
        """
        INSERT INTO dead_letters (network, topic, topic_partition, topic_offset, row_index,
          received_at, reason, payload, truncated) VALUES (?, UUID(), 0, 0, 0, 0, 'refused', ?, ?)
        """;
    api.database
        .jdbi()
        .useTransaction(sql -> {
          for (int i = 0; i < copies; i++) {
            sql.execute(insert, network, bytes(payload), truncated);
          }
        });
  }
}
