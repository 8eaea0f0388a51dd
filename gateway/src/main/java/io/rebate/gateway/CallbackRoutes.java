package io.rebate.gateway;

import io.micrometer.core.instrument.MeterRegistry;
import io.rebate.core.format.Network;
import io.rebate.core.format.Payload;
import io.rebate.core.format.PayloadException;
import io.rebate.core.format.Row;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Problem;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** Takes the networks' events. It needs Kafka only, so it goes on while MySQL is away. */
record CallbackRoutes(Intake intake, MeterRegistry metrics) implements Routes {
  record Receipt(int accepted, List<Rejection> rejected) {}

  record Rejection(int row, String reason) {}

  @Override
  public List<Route> routes() {
    return List.of(
        new Route(
            HttpMethod.POST,
            "/v1/callbacks/{network}",
            Set.of(Role.INGEST),
            Payload.MAX_BYTES,
            this::receive));
  }

  private CompletionStage<Reply> receive(Call call) {
    Network network = call.network();
    Instant now = Intake.now();
    List<Row> rows = read(network, call.body().getBytes(), now);
    List<Rejection> rejected = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i) instanceof Row.Refused refused) {
        rejected.add(new Rejection(i + 1, refused.reason()));
      }
    }
    var receipt = new Receipt(rows.size() - rejected.size(), rejected);
    Reply reply = Reply.json(202, receipt);
    return intake
        .send(network, rows, now)
        .thenApply(stored -> {
          count(network, "accepted", receipt.accepted());
          count(network, "rejected", rejected.size());
          return reply;
        });
  }

  private static List<Row> read(Network network, byte[] body, Instant now) {
    try {
      return network.read(body, now).rows();
    } catch (PayloadException e) {
      throw switch (e.kind()) {
        case NOT_JSON -> new Problem(400, "malformed_json", e.getMessage());
        case NETWORK_ERROR -> new Problem(422, "network_error", e.getMessage());
        case TOO_LARGE -> new Problem(413, "body_too_large", e.getMessage());
      };
    }
  }

  private void count(Network network, String verdict, int rows) {
    metrics
        .counter("rebate.gateway.rows", "network", network.name(), "verdict", verdict)
        .increment(rows);
  }
}
