package io.rebate.service.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.auth0.jwt.JWT;
import com.auth0.jwt.JWTVerifier;
import com.auth0.jwt.algorithms.Algorithm;
import com.auth0.jwt.exceptions.TokenExpiredException;
import com.auth0.jwt.interfaces.DecodedJWT;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.rebate.service.http.Params;
import io.rebate.service.http.Problem;
import io.rebate.service.settings.SettingsException;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** End users' JWTs. A token's signature is checked once, its expiry every time. */
final class Tokens implements Keys {
  private static final int SECRET_BYTES = 32;
  private static final long CACHE_BYTES = 48L << 20;
  private static final int ENTRY_OVERHEAD_BYTES = 200;

  private record Verified(long userId, long expiresAtSecond) {}

  private final JWTVerifier verifier;
  private final Clock clock;
  private final Cache<String, Verified> verified =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .weigher((String token, Verified value) -> token.length() + ENTRY_OVERHEAD_BYTES)
          // Handing each round of upkeep to another thread costs more than doing it.
          .executor(Runnable::run)
          .build();

  Tokens(String secret, Clock clock) {
    if (secret.getBytes(UTF_8).length < SECRET_BYTES) {
      throw SettingsException.wrong("jwt.secret", "must be at least " + SECRET_BYTES + " bytes");
    }
    // An issuer whose clock is a second ahead must not lock its users out.
    var rules = JWT.require(Algorithm.HMAC256(secret)).ignoreIssuedAt().acceptNotBefore(60);
    this.verifier = ((JWTVerifier.BaseVerification) rules).build(clock);
    this.clock = clock;
  }

  @Override
  public @Nullable Caller holderOf(String token) {
    Verified known = verified.getIfPresent(token);
    if (known == null) {
      known = verify(token);
      if (known == null) {
        return null;
      }
      verified.put(token, known);
    }
    if (clock.millis() / 1000 >= known.expiresAtSecond()) {
      throw expired();
    }
    return new Caller("user", Role.USER, known.userId());
  }

  private @Nullable Verified verify(String token) {
    DecodedJWT claims;
    try {
      claims = verifier.verify(token);
    } catch (TokenExpiredException _) {
      throw expired();
    } catch (RuntimeException _) {
      // Not only its own kind: a header of "null" or an endless exp fails inside the library.
      return null;
    }
    Instant expiresAt = claims.getExpiresAtAsInstant();
    long userId = Params.positiveOrZero(claims.getSubject());
    if (expiresAt == null || userId == 0) {
      throw new Problem(401, "unauthorized", "A token needs exp, and a user id as its sub");
    }
    return new Verified(userId, expiresAt.getEpochSecond());
  }

  private static Problem expired() {
    return new Problem(401, "token_expired", "The token has expired");
  }
}
