package io.rebate.service.flink;

import com.google.common.base.Throwables;
import io.rebate.core.Json;
import io.rebate.service.http.Outbound;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Calls to Flink's REST API. */
public final class FlinkRest {
  private final Outbound http;
  private final String url;

  public FlinkRest(String url, Duration timeout) {
    this.http = new Outbound(timeout);
    this.url = url.replaceFirst("/+$", "");
  }

  public JsonNode get(String path) {
    return call("GET", path, "application/json", BodyPublishers.noBody());
  }

  public JsonNode send(String method, String path, Object body) {
    return call(method, path, "application/json", BodyPublishers.ofByteArray(Json.bytes(body)));
  }

  public JsonNode upload(String path, Path file, String name) {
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
    } catch (FileNotFoundException _) {
      throw new FlinkException("there is no jar " + file);
    }
  }

  private JsonNode call(String method, String path, String type, BodyPublisher body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, body)
            .header("Content-Type", type)
            .build();
    try {
      var response = http.send(request);
      JsonNode answer = Json.MAPPER.readTree(response.body());
      if (response.statusCode() >= 300) {
        JsonNode errors = answer.path("errors");
        String trace = errors.path(errors.size() - 1).asString("status " + response.statusCode());
        throw new FlinkException(
            "Flink refused " + path + ": " + FlinkException.gist(trace),
            response.statusCode() == 404);
      }
      return answer;
    } catch (IOException | JacksonException e) {
      throw new FlinkException("no Flink answers at " + url + ": " + Throwables.getRootCause(e));
    }
  }
}
