package io.rebate.jetcache;

import com.auth0.jwt.JWT;
import com.auth0.jwt.JWTVerifier;
import com.auth0.jwt.algorithms.Algorithm;
import com.auth0.jwt.exceptions.JWTVerificationException;
import com.auth0.jwt.interfaces.DecodedJWT;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** As in Rebate, a token's signature is checked once and its expiry every time. */
@Component
class Tokens {
  private static final String SCHEME = "Bearer ";

  private record Verified(long userId, long expiresAtMillis) {}

  private final LoadingCache<String, Verified> verified;

  Tokens(@Value("${REBATE_JWT_SECRET}") String secret) {
    JWTVerifier verifier = JWT.require(Algorithm.HMAC256(secret)).withClaimPresence("exp").build();
    verified = Caffeine.newBuilder().maximumSize(150_000).build(header -> verify(verifier, header));
  }

  long user(HttpServletRequest request) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (header != null && header.startsWith(SCHEME)) {
      Verified token = verified.get(header);
      if (System.currentTimeMillis() < token.expiresAtMillis()) {
        return token.userId();
      }
    }
    throw new ResponseStatusException(HttpStatus.UNAUTHORIZED);
  }

  private static Verified verify(JWTVerifier verifier, String header) {
    try {
      DecodedJWT claims = verifier.verify(header.substring(SCHEME.length()));
      return new Verified(
          Long.parseLong(claims.getSubject()), claims.getExpiresAtAsInstant().toEpochMilli());
    } catch (JWTVerificationException | NumberFormatException e) {
      throw new ResponseStatusException(HttpStatus.UNAUTHORIZED, null, e);
    }
  }
}
