package io.rebate.cli.flink;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import io.rebate.core.Json;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;

/** Calls to Flink's REST API. */
final class Rest {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(5))
          .build();
  private final String url;

  Rest(String url) {
    this.url = url.replaceFirst("/+$", "");
  }

  JsonNode get(String path) {
    return call("GET", path, "application/json", BodyPublishers.noBody());
  }

  JsonNode send(String method, String path, Object body) {
    return call(method, path, "application/json", BodyPublishers.ofByteArray(Json.bytes(body)));
  }

  JsonNode upload(String path, Path file, String name) {
    String boundary = UUID.randomUUID().toString();
    String head =
        "--%s\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"%s\"\r\n\r\n"
            .formatted(boundary, name);
    try {
      BodyPublisher form =
          BodyPublishers.concat(
              BodyPublishers.ofString(head),
              BodyPublishers.ofFile(file),
              BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
      return call("POST", path, "multipart/form-data; boundary=" + boundary, form);
    } catch (FileNotFoundException e) {
      throw new FlinkException("there is no jar " + file);
    }
  }

  private JsonNode call(String method, String path, String type, BodyPublisher body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, body)
            .header("Content-Type", type)
            .timeout(TIMEOUT)
            .build();
    try {
      var response = http.send(request, BodyHandlers.ofByteArray());
      JsonNode answer = Json.MAPPER.readTree(response.body());
      if (response.statusCode() >= 300) {
        JsonNode errors = answer.path("errors");
        String trace = errors.path(errors.size() - 1).asText("status " + response.statusCode());
        throw new FlinkException("Flink refused " + path + ": " + FlinkException.gist(trace));
      }
      return answer;
    } catch (IOException e) {
      throw new FlinkException("no Flink answers at " + url + ": " + Throwables.getRootCause(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FlinkException("interrupted while waiting for Flink");
    }
  }
}
