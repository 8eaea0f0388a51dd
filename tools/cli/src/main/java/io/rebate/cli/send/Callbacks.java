package io.rebate.cli.send;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.rebate.core.Json;
import io.rebate.service.settings.Settings;
import io.rebate.service.settings.SettingsException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The gateway's callback route, as a network would call it. Repeats are harmless, so it retries.
 */
public final class Callbacks {
  /** The reasons are by row number, counted from 1. */
  public record Receipt(int accepted, Map<Integer, String> rejected) {}

  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(5))
          .build();
  private final RetryPolicy<Receipt> retries =
      RetryPolicy.<Receipt>builder()
          .handleIf(e -> e instanceof SendException refusal && refusal.isPassing())
          .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(2))
          .withMaxRetries(-1)
          .withMaxDuration(TIMEOUT)
          .build();
  private final String url;
  private final String key;
  private volatile boolean hasAnswered;

  public Callbacks(Settings settings) {
    url =
        settings
            .gateway()
            .url()
            .orElseThrow(() -> SettingsException.missing("gateway.url"))
            .replaceFirst("/+$", "");
    key =
        settings
            .secrets()
            .ingestKey()
            .or(settings.secrets()::adminKey)
            .orElseThrow(() -> SettingsException.missing("ingest.key"));
  }

  /** Returns once Kafka has the body. */
  public Receipt post(String network, byte[] body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/v1/callbacks/" + network))
            .header("Authorization", "Bearer " + key)
            .header("Content-Type", "application/json")
            .timeout(TIMEOUT)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    return Failsafe.with(retries).get(() -> receipt(call(request)));
  }

  private HttpResponse<String> call(HttpRequest request) throws InterruptedException {
    try {
      HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
      hasAnswered = true;
      return response;
    } catch (IOException e) {
      // A gateway that has answered may be restarting. One that never has is likely not there.
      throw new SendException("no gateway answers at " + url + " (" + e + ")", hasAnswered);
    }
  }

  private Receipt receipt(HttpResponse<String> response) {
    int status = response.statusCode();
    JsonNode answer = json(response.body());
    if (status != 202) {
      String detail = answer.path("detail").asString("no reason given");
      throw new SendException(
          "%s answered %d: %s".formatted(url, status, detail), status == 429 || status >= 500);
    }
    var rejected = new HashMap<Integer, String>();
    for (JsonNode row : answer.path("rejected")) {
      rejected.put(row.path("row").asInt(), row.path("reason").asString());
    }
    return new Receipt(answer.path("accepted").asInt(), rejected);
  }

  /** A proxy's error page is not JSON. */
  private static JsonNode json(String body) {
    try {
      return Json.MAPPER.readTree(body);
    } catch (JacksonException _) {
      return Json.MAPPER.missingNode();
    }
  }
}
