package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.ADMIN;
import static io.rebate.gateway.TestGateway.APP;
import static io.rebate.gateway.TestGateway.INGEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.auth0.jwt.JWT;
import com.auth0.jwt.algorithms.Algorithm;
import io.rebate.gateway.TestGateway.Answer;
import io.rebate.gateway.api.Route;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Paging;
import io.rebate.store.Database;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AccessTest {
  @AutoClose private static final TestGateway api = new TestGateway();

  @Test
  void theOpenApiDocumentHasExactlyTheRoutesAndTheirRoles() {
    Map<String, Set<Role>> served = new HashMap<>();
    for (Route route : api.gateway.routes()) {
      Set<Role> roles = new HashSet<>(route.roles());
      roles.add(Role.ADMIN);
      served.put(route.method() + " " + route.path(), roles);
    }

    assertThat(documentedRoles()).isEqualTo(served);
    assertThat(api.call(null, "GET", "/openapi.json", "").expect(200)).isEqualTo(OpenApi.DOCUMENT);
    for (JsonNode reference : OpenApi.DOCUMENT.findValues("$ref")) {
      assertThat(OpenApi.DOCUMENT.at(reference.asString().substring(1)))
          .as("%s", reference)
          .isNotEmpty();
    }
  }

  @Test
  void everyRouteRefusesNoKeyAndEachWrongRole() {
    var signed = Algorithm.HMAC256(TestGateway.JWT_SECRET);
    var token = JWT.create().withSubject("7").withExpiresAt(Instant.now().plusSeconds(600));
    var keys =
        Map.of(
            Role.ADMIN,
            ADMIN,
            Role.APP,
            APP,
            Role.INGEST,
            INGEST,
            Role.USER,
            token.sign(signed),
            Role.SUPPORT,
            api.newKey("desk", "support"),
            Role.FINANCE,
            api.newKey("till", "finance"));
    String unsigned = token.sign(Algorithm.none());
    String forged = token.sign(Algorithm.HMAC256("not-" + TestGateway.JWT_SECRET));
    String stranger = token.withSubject("8").sign(signed);
    String expired = token.withExpiresAt(Instant.now().minusSeconds(5)).sign(signed);

    documentedRoles()
        .forEach((route, roles) -> {
          String method = route.substring(0, route.indexOf(' '));
          String path = route.substring(method.length() + 1).replaceAll("\\{\\w+}", "7");
          api.call(null, method, path, "").expectProblem(401, "unauthorized");
          api.call(ADMIN + "x", method, path, "").expectProblem(401, "unauthorized");
          api.call(unsigned, method, path, "").expectProblem(401, "unauthorized");
          api.call(forged, method, path, "").expectProblem(401, "unauthorized");
          api.call(stranger, method, path, "").expectProblem(403, "forbidden");
          api.call(expired, method, path, "").expectProblem(401, "token_expired");
          keys.forEach((role, key) -> {
            Answer answer = api.call(key, method, path, "");
            if (roles.contains(role) && answer.status() == 503) {
              answer.expectProblem(503, "unavailable", "The gateway has no");
            } else if (roles.contains(role)) {
              assertThat(answer.status()).as("%s %s", role, route).isIn(200, 400, 404);
            } else {
              answer.expectProblem(403, "forbidden");
            }
          });
        });
  }

  @Test
  void theGatewaysAccountCannotRewriteHistory() {
    try (var own = new Database(api.gatewaysUrl, 1, Duration.ofSeconds(20));
        Handle sql = own.jdbi().open()) {
      Map.of("ledger", "id", "actions", "id", "rulebooks", "version", "adjustments", "user_id")
          .forEach((table, key) -> {
            assertThatThrownBy(() -> sql.execute("UPDATE %s SET %s = 1".formatted(table, key)))
                .hasMessageContaining("UPDATE command denied");
            assertThatThrownBy(() -> sql.execute("DELETE FROM " + table))
                .hasMessageContaining("DELETE command denied");
          });
      // As the dry run of an import does.
      sql.execute("CREATE TEMPORARY TABLE rehearsed LIKE imported");
    }
  }

  @Test
  void onEveryRouteAMadeUpCursorIsAPageOrA400() {
    for (Route route : api.gateway.routes()) {
      String path = route.path().replace("{network}", "native").replaceAll("\\{\\w+}", "7");
      for (String position :
          List.of("" + Long.MIN_VALUE, "\0'\n%", "\n\n" + Long.MIN_VALUE, "'\n😀\n-1")) {
        if (route.method().equals(HttpMethod.GET)) {
          Answer answer = api.get(path + "?number=1&cursor=" + Paging.cursorAfter(position));
          if (!answer.text().contains("The gateway has no query.url")) {
            assertThat(answer.status()).as("%s %s", path, position).isIn(200, 400, 404);
          }
        }
      }
    }
  }

  @Test
  void whatNoRouteAnswersIsAProblem() {
    api.call(null, "GET", "/v1/nowhere", "").expectProblem(401, "unauthorized");
    api.call(null, "GET", "/health/../v1/rulebook", "").expectProblem(401, "unauthorized");
    api.get("/v1/nowhere").expectProblem(404, "not_found");
    api.post("/v1/rulebook", "{}").expectProblem(405, "method_not_allowed");
    api.get("/v1/orders/douyin/1").expectProblem(404, "unknown_network", "native, pdd");
  }

  @Test
  void metricsCountByRouteAndNeverById() {
    api.get("/v1/users/31415926535");

    assertThat(api.call(null, "GET", "/metrics", "").text())
        .contains(
            "rebate_gateway_requests_seconds_count{route=\"GET /v1/users/{user}\",status=\"200\"}")
        .doesNotContain("users/31415926535");
  }

  private static Map<String, Set<Role>> documentedRoles() {
    Map<String, Set<Role>> routes = new HashMap<>();
    for (var path : OpenApi.DOCUMENT.get("paths").properties()) {
      for (var operation : path.getValue().properties()) {
        for (JsonNode choice : operation.getValue().path("security")) {
          String route = operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey();
          routes
              .computeIfAbsent(route, _ -> new HashSet<>())
              .add(Role.valueOf(choice.at("/bearer/0").asString().toUpperCase(Locale.ROOT)));
        }
      }
    }
    return routes;
  }
}
