package io.rebate.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.store.pull.Cursors;
import io.rebate.store.pull.FeedId;
import io.rebate.store.pull.Gap;
import io.rebate.store.pull.Gaps;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PullStatusTest {
  @Test
  void aGatewayWithoutCredentialsShowsTheStatusAndLogsWhoClosesAGap() {
    var feed = new FeedId("pdd", "orders");
    Instant at = Instant.parse("2024-11-11T00:00:00Z");
    try (var api = new TestGateway()) {
      var cursors = new Cursors(api.database.jdbi());
      cursors.begin(feed, at);
      cursors.advance(feed, Cursors.Pass.FIRST, at.minusSeconds(1));
      cursors.setFault(feed, new Cursors.Fault("denied", "签".repeat(600), at));
      var gaps = new Gaps(api.database.jdbi());
      var gap = new Gap(feed, Gap.Cause.UNREADABLE, at, at);
      gaps.add(gap);

      JsonNode status = api.get("/v1/pulls").expect(200);
      String path = "/v1/pulls/gaps/" + status.at("/gaps/0/id").asString();
      api.call(TestGateway.ADMIN, "DELETE", path, "").expect(204);

      assertThat(status.at("/feeds/0/puller").isNull()).isTrue();
      assertThat(status.at("/feeds/0/pulledTo").asString()).isEqualTo(at.toString());
      assertThat(status.at("/feeds/0/fault/message").asString()).hasSize(500);
      assertThat(api.count("actions WHERE action = 'gap.close'")).isEqualTo(1);
      assertThat(gaps.add(gap)).as("a closed gap is not raised again").isFalse();
    }
  }
}
