package io.rebate.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rebate.store.audit.Audit;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OverviewTest {
  @Test
  void countsWhatWaitsAndAgreesWithTheAuditOnLongDisputes() throws Exception {
    try (var api = new TestGateway()) {
      String disputed = "'userId':'1','disputed':true,";
      for (String id : List.of("old", "ended", "refund-news")) {
        api.book(TestGateway.order(id, disputed));
      }
      api.book(TestGateway.order("ended", "'userId':'1',").replace("11-15", "11-16"));
      api.book(
          "{'orderId':'refund-news','refundId':'r','status':'open','commissionFen':1,'modifiedAt':'%s'}"
              .formatted(Instant.now()));

      JsonNode attention = api.get("/v1/overview").expect(200).get("attention");
      JsonNode first = api.get("/v1/disputed-orders?limit=1").expect(200);
      JsonNode rest =
          api.get("/v1/disputed-orders?cursor=" + first.get("next").asString()).expect(200);

      assertThat(attention.get("longDisputes").asInt())
          .isEqualTo(Audit.run(api.database.jdbi(), finding -> {}).longDisputes())
          .isEqualTo(1);
      assertThat(first.findValuesAsString("orderId")).containsExactly("old");
      assertThat(rest.findValuesAsString("orderId")).containsExactly("refund-news");
    }
  }

  @Test
  void neighboursThatHangAreReportedAndHoldUpNothingElse() throws Exception {
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String url = "http://127.0.0.1:" + silent.getLocalPort();
      try (var api = new TestGateway(Map.of("flink.url", url, "query.url", url))) {
        var jobs =
            CompletableFuture.supplyAsync(
                () -> api.get("/v1/jobs"), task -> new Thread(task).start());
        api.get("/v1/reports/daily").expect(200);
        api.get("/v1/users/1/balance").expectProblem(503, "unavailable", "query-api");

        assertThat(jobs.join().expect(200).get("problem").asString()).contains("no answer");
        await()
            .untilAsserted(() -> {
              JsonNode attention = api.get("/v1/overview").expect(200).get("attention");
              assertThat(attention.get("flinkAway").asBoolean()).isTrue();
              assertThat(attention.get("queryApiAway").asBoolean()).isTrue();
            });
      }
    }
  }
}
