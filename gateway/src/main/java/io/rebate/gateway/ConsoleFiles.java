package io.rebate.gateway;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import io.rebate.service.http.Problem;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.webjars.WebJarVersionLocator;

/** The console's pages and libraries. They hold no data, so they need no key. */
final class ConsoleFiles {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types lit-html";

  /** No part can be empty or start with a dot, so a path stays inside its folder. */
  private static final Pattern PATH =
      Pattern.compile(
          "/console/(?:lib/([\\w-]+)/)?((?:[\\w-]+/){0,2}\\w[\\w.-]*\\.(js|json|css|svg|html))");

  private static final Map<String, String> TYPES =
      Map.of(
          "js",
          "text/javascript",
          "json",
          "application/json",
          "css",
          "text/css",
          "svg",
          "image/svg+xml",
          "html",
          "text/html");

  private record Asset(String type, Buffer bytes, String etag) {}

  private final WebJarVersionLocator webJars = new WebJarVersionLocator();

  /** Only files that exist get in, which bounds it. */
  private final Map<String, Asset> assets = new ConcurrentHashMap<>();

  void mount(Router router) {
    router.get("/").handler(http -> http.redirect("console/"));
    router.get("/console/*").handler(this::serve);
  }

  private void serve(RoutingContext http) {
    String path = http.normalizedPath();
    if (path.equals("/console")) {
      http.redirect("console/");
      return;
    }
    String file = path.equals("/console/") ? path + "index.html" : path;
    http.vertx()
        .executeBlocking(() -> assets.computeIfAbsent(file, this::load), false)
        .onSuccess(asset -> send(http, asset))
        .onFailure(http::fail);
  }

  private Asset load(String path) {
    Matcher parts = PATH.matcher(path);
    URL found = parts.matches() ? find(parts.group(1), parts.group(2)) : null;
    if (found == null) {
      throw Problem.notFound("The console has no such file");
    }
    try {
      byte[] bytes = Resources.toByteArray(found);
      String etag = "\"" + Hashing.farmHashFingerprint64().hashBytes(bytes) + "\"";
      return new Asset(TYPES.get(parts.group(3)) + "; charset=utf-8", Buffer.buffer(bytes), etag);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable URL find(@Nullable String library, String file) {
    if (library == null) {
      return ConsoleFiles.class.getResource("console/" + file);
    }
    // The locator would remember every name that it is asked for.
    String path =
        Set.of("lit-html", "uplot").contains(library) ? webJars.fullPath(library, file) : null;
    return path == null ? null : ConsoleFiles.class.getResource("/" + path);
  }

  private static void send(RoutingContext http, Asset asset) {
    HttpServerResponse response =
        http.response()
            .putHeader("Content-Security-Policy", POLICY)
            .putHeader("X-Content-Type-Options", "nosniff")
            .putHeader("Referrer-Policy", "no-referrer")
            .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
            .putHeader(HttpHeaders.ETAG, asset.etag());
    if (asset.etag().equals(http.request().getHeader(HttpHeaders.IF_NONE_MATCH))) {
      response.setStatusCode(304).end();
    } else {
      response.putHeader(HttpHeaders.CONTENT_TYPE, asset.type()).end(asset.bytes());
    }
  }
}
