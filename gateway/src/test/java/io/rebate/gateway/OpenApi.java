package io.rebate.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.rebate.gateway.TestGateway.Answer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** The gateway's OpenAPI document, to hold real answers against. */
final class OpenApi {
  static final JsonNode DOCUMENT = load();

  private OpenApi() {}

  static void check(String method, String path, Answer answer) {
    JsonNode response =
        DOCUMENT
            .get("paths")
            .propertyStream()
            .filter(item -> path.matches(item.getKey().replaceAll("\\{\\w+}", "[^/]+")))
            .map(item -> item.getValue().path(method.toLowerCase(Locale.ROOT)))
            .findFirst()
            .orElseThrow()
            .at("/responses/" + answer.status());
    assertThat(response.isObject())
        .as("%s %s may answer %s", method, path, answer.status())
        .isTrue();
    if (answer.headers().firstValue("Content-Type").orElse("").startsWith("text/csv")) {
      assertThat(response.get("content").has("text/csv")).as("%s may be CSV", path).isTrue();
    } else if (!answer.text().isEmpty()) {
      check(path, answer.json(), response.at("/content/application~1json/schema"));
    }
  }

  private static void check(String where, JsonNode value, JsonNode schema) {
    if (schema.asBoolean(false)) {
      return;
    }
    if (schema.has("oneOf")) {
      check(where, value, schema.get("oneOf").get(value.isNull() ? 1 : 0));
      return;
    }
    if (schema.has("$ref")) {
      check(where, value, DOCUMENT.at(schema.get("$ref").asString().substring(1)));
      return;
    }
    String type = value.isIntegralNumber() ? "integer" : value.getNodeType().name();
    assertThat(schema.path("type").toString()).as(where).containsIgnoringCase(type);
    if (schema.has("enum")) {
      assertThat(schema.get("enum")).as(where).contains(value);
    }
    for (JsonNode name : schema.path("required")) {
      assertThat(value.has(name.asString())).as("%s has %s", where, name).isTrue();
    }
    if (value.isArray()) {
      value.forEach(item -> check(where + "[]", item, schema.path("items")));
    }
    for (var field : value.properties()) {
      JsonNode declared =
          schema.has("properties")
              ? schema.get("properties").path(field.getKey())
              : schema.path("additionalProperties");
      check(where + "." + field.getKey(), field.getValue(), declared);
    }
  }

  private static JsonNode load() {
    try {
      return TestGateway.parse(
          Resources.toString(Resources.getResource(Gateway.class, "openapi.json"), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
