package io.rebate.service.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.auth0.jwt.JWT;
import com.auth0.jwt.JWTCreator;
import com.auth0.jwt.algorithms.Algorithm;
import io.rebate.service.http.Problem;
import io.rebate.service.settings.Settings;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AuthenticatorTest {
  private static final String ADMIN = "admin-key-of-this-test";
  private static final String APP = "app-key-of-this-test";
  private static final String SECRET = "the-secret-that-signs-this-test's-tokens";
  private static final Algorithm SIGNED = Algorithm.HMAC256(SECRET);

  private Instant now = Instant.parse("2026-11-11T00:00:00Z");
  private final Authenticator authenticator =
      authenticator(Map.of("admin.key", ADMIN, "app.key", APP, "jwt.secret", SECRET));

  @Test
  void aKeyHasItsRoleAndAnAdminHasAll() {
    authenticator.authenticate("Bearer " + ADMIN).requireAny(Set.of(Role.INGEST));
    Caller app = authenticator.authenticate("bearer  " + APP);

    assertThat(app.maySee(7)).isTrue();
    assertThatThrownBy(() -> app.requireAny(Set.of(Role.INGEST))).hasMessageContaining("role app");
  }

  @Test
  void aTokenSeesOnlyItsUserAndExpiresThoughItIsCached() {
    String header = "Bearer " + token().sign(SIGNED);
    Caller user = authenticator.authenticate(header);
    assertThat(user.maySee(7)).isTrue();
    assertThat(user.maySee(8)).isFalse();

    now = now.plusSeconds(60);

    assertRefused(header, "token_expired");
  }

  @Test
  void anythingElseIs401() {
    for (String token :
        new String[] {
          "",
          "a.b.c",
          ADMIN + "x",
          ADMIN.substring(1),
          token().sign(Algorithm.none()),
          token().sign(Algorithm.HMAC512(SECRET)),
          token().sign(Algorithm.HMAC256(SECRET + "x")),
          token().withSubject("-7").sign(SIGNED),
          token().withNullClaim("sub").sign(SIGNED),
          token().withNullClaim("exp").sign(SIGNED),
          token().withClaim("exp", Long.MAX_VALUE).sign(SIGNED),
          token().withNotBefore(now.plusSeconds(600)).sign(SIGNED),
          JWT.create().withSubject("7").sign(SIGNED),
          "bnVsbA.bnVsbA.bnVsbA"
        }) {
      assertRefused("Bearer " + token, "unauthorized");
    }
    assertRefused(null, "unauthorized");
    assertRefused(ADMIN, "unauthorized");
  }

  @Test
  void missingWeakOrSharedSecretsStopTheStartUnquoted() {
    assertThatThrownBy(() -> authenticator(Map.of())).hasMessageContaining("REBATE_ADMIN_KEY");
    assertThatThrownBy(() -> authenticator(Map.of("admin.key", "tiny")))
        .hasMessageContaining("admin.key")
        .hasMessageNotContaining("tiny");
    assertThatThrownBy(() -> authenticator(Map.of("admin.key", ADMIN, "app.key", ADMIN)))
        .hasMessageContaining("must differ")
        .hasMessageNotContaining(ADMIN);
    assertThatThrownBy(() -> authenticator(Map.of("admin.key", ADMIN, "jwt.secret", "tiny")))
        .hasMessageContaining("jwt.secret");
  }

  private Authenticator authenticator(Map<String, String> secrets) {
    InstantSource time = () -> now;
    return new Authenticator(Settings.of(secrets).secrets(), time.withZone(ZoneOffset.UTC));
  }

  private JWTCreator.Builder token() {
    return JWT.create().withSubject("7").withExpiresAt(now.plusSeconds(60));
  }

  private void assertRefused(String header, String code) {
    assertThatThrownBy(() -> authenticator.authenticate(header), "%s", header)
        .isInstanceOfSatisfying(Problem.class, p -> assertThat(p.code()).isEqualTo(code));
  }
}
