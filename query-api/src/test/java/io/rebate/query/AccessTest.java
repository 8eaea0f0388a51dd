package io.rebate.query;

import static io.rebate.query.Rig.eventually;
import static io.rebate.query.Rig.token;
import static org.assertj.core.api.Assertions.assertThat;

import com.auth0.jwt.JWT;
import com.auth0.jwt.JWTCreator;
import com.auth0.jwt.algorithms.Algorithm;
import io.rebate.query.Node.Reply;
import io.rebate.service.auth.NamedKeys;
import io.rebate.service.http.Paging;
import io.rebate.store.desk.KeyTable;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every route that a node serves, on user 8's data. The answers are cached before each refusal. */
class AccessTest {
  private static final String SUPPORT = NamedKeys.newKey();
  private static final String FINANCE = NamedKeys.newKey();

  @AutoClose private static Rig rig;

  @BeforeAll
  static void start() {
    rig = new Rig();
    addKey("finance", FINANCE);
    addKey("support", SUPPORT);
    rig.book(Rig.paid("A1", 8));
    rig.price("A1", 100, 1);
    eventually(() -> rig.a.getAs(SUPPORT, "/v1/users/8/balance").status() == 200);
  }

  static Stream<String> paths() {
    return rig.a.api.routes.stream()
        .map(route -> route.template.replace("{user}", "8").replace("{network}", "native"))
        .map(path -> path.replaceAll("\\{\\w+}", "A1"));
  }

  @ParameterizedTest
  @MethodSource("paths")
  void onlyTheOwnerAndTheRightRolesRead(String path) {
    for (String reader : List.of(Rig.APP_KEY, SUPPORT, token(8))) {
      assertThat(rig.a.getAs(reader, path).status()).isEqualTo(200);
    }

    assertThat(verdict(rig.a.getAs(Rig.INGEST_KEY, path))).isEqualTo("403 forbidden");
    assertThat(verdict(rig.a.getAs(FINANCE, path))).isEqualTo("403 forbidden");
    assertThat(verdict(rig.a.getAs(token(9), path)))
        .isEqualTo(
            switch (path.split("/", -1)[2]) {
              case "products" -> "200 ";
              case "orders" -> "404 not_found";
              default -> "403 forbidden";
            });
  }

  @ParameterizedTest
  @MethodSource("paths")
  void noKeyAndNoBadTokenReads(String path) {
    JWTCreator.Builder claims = JWT.create().withSubject("8");
    String endless = claims.sign(Rig.SIGNER);
    String unsigned = claims.withExpiresAt(Instant.now().plusSeconds(600)).sign(Algorithm.none());
    String forged = claims.sign(Algorithm.HMAC256("not-the-secret-of-the-tests-at-all"));
    String expired = claims.withExpiresAt(Instant.now().minusSeconds(5)).sign(Rig.SIGNER);
    assertThat(rig.a.get(path).status()).isEqualTo(200);

    assertThat(verdict(rig.a.call(HttpMethod.GET, path))).isEqualTo("401 unauthorized");
    for (String bearer : List.of(Rig.APP_KEY + "x", endless, unsigned, forged)) {
      assertThat(verdict(rig.a.getAs(bearer, path))).isEqualTo("401 unauthorized");
    }
    assertThat(verdict(rig.a.getAs(expired, path))).isEqualTo("401 token_expired");
  }

  @ParameterizedTest
  @MethodSource("paths")
  void aMadeUpCursorIsAPageOrA400(String path) {
    for (String position :
        List.of("0", "" + Long.MIN_VALUE, "0".repeat(16) + ".", "f".repeat(16) + "27.00", "\0'")) {
      assertThat(rig.a.get(path + "?cursor=" + Paging.cursorAfter(position)).status())
          .as(position)
          .isIn(200, 400);
    }
  }

  private static void addKey(String role, String key) {
    var row = new KeyTable.Key(role, role, NamedKeys.sha256(key), Instant.now(), null);
    rig.commitUntold(transaction -> KeyTable.add(transaction, row));
  }

  private static String verdict(Reply reply) {
    return reply.status() + " " + reply.json().path("code").asString();
  }
}
