package io.rebate.gateway.api;

import io.rebate.service.auth.Role;
import io.vertx.core.http.HttpMethod;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * One call of the API. Its handler runs on a worker thread, once the key is checked and the body
 * has arrived; it may block, and it refuses by throwing a {@code Problem}.
 *
 * @param path as OpenAPI writes it: {@code /v1/users/{user}}
 * @param roles who may call it, besides an admin
 */
public record Route(
    HttpMethod method,
    String path,
    Set<Role> roles,
    int maxBodyBytes,
    Function<Call, CompletionStage<Reply>> handler) {

  public static final int SMALL_BODY_BYTES = 64 * 1024;

  public static Route get(String path, Set<Role> roles, Function<Call, Reply> handler) {
    return of(HttpMethod.GET, path, roles, handler);
  }

  public static Route put(String path, Set<Role> roles, Function<Call, Reply> handler) {
    return of(HttpMethod.PUT, path, roles, handler);
  }

  public static Route post(String path, Set<Role> roles, Function<Call, Reply> handler) {
    return of(HttpMethod.POST, path, roles, handler);
  }

  public static Route delete(String path, Set<Role> roles, Function<Call, Reply> handler) {
    return of(HttpMethod.DELETE, path, roles, handler);
  }

  public Route withBodyUpTo(int bytes) {
    return new Route(method, path, roles, bytes, handler);
  }

  private static Route of(
      HttpMethod method, String path, Set<Role> roles, Function<Call, Reply> handler) {
    return new Route(
        method, path, roles, SMALL_BODY_BYTES, handler.andThen(CompletableFuture::completedStage));
  }
}
