package io.rebate.service.auth;

import io.rebate.service.http.Problem;
import io.rebate.service.settings.Settings;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells who sent a request. It never blocks, and may be shared between event loops. */
public final class Authenticator {
  private static final String SCHEME = "Bearer ";

  private final List<Keys> sources = new ArrayList<>();

  /** Knows the settings' keys, then any further ones, then end users' tokens. */
  public Authenticator(Settings.Secrets secrets, Clock clock, Keys... further) {
    sources.add(new ConfiguredKeys(secrets));
    sources.addAll(List.of(further));
    secrets.jwtSecret().ifPresent(secret -> sources.add(new Tokens(secret, clock)));
  }

  /** The caller, or a 401 {@link Problem}. */
  public Caller authenticate(HttpServerRequest request) {
    return authenticate(request.getHeader(HttpHeaders.AUTHORIZATION));
  }

  Caller authenticate(@Nullable String header) {
    if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      throw new Problem(401, "unauthorized", "Send the header Authorization: Bearer KEY");
    }
    String key = header.substring(SCHEME.length()).strip();
    for (Keys source : sources) {
      Caller caller = source.holderOf(key);
      if (caller != null) {
        return caller;
      }
    }
    throw new Problem(401, "unauthorized", "The key or token is not known");
  }
}
