package io.rebate.gateway.api;

import io.rebate.service.auth.Role;
import io.vertx.core.http.HttpMethod;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One call of the API. Its handler runs on a worker thread, once the key is checked and the body
 * has arrived; it may block, and it refuses by throwing a {@code Problem}.
 *
 * @param path as OpenAPI writes it: {@code /v1/users/{user}}
 * @param roles who may call it, besides an admin
 * @param isLarge which of its calls may need tens of megabytes while they run
 */
public record Route(
    HttpMethod method,
    String path,
    Set<Role> roles,
    int maxBodyBytes,
    Function<Call, CompletionStage<Reply>> handler,
    Predicate<Call> isLarge) {
  public static final int SMALL_BODY_BYTES = 64 * 1024;

  public Route(
      HttpMethod method,
      String path,
      Set<Role> roles,
      int maxBodyBytes,
      Function<Call, CompletionStage<Reply>> handler) {
    this(method, path, roles, maxBodyBytes, handler, call -> false);
  }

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
    return new Route(method, path, roles, bytes, handler, isLarge);
  }

  /** Such calls run one at a time, so that a few at once cannot exhaust the heap. */
  public Route largeIf(Predicate<Call> condition) {
    return new Route(method, path, roles, maxBodyBytes, handler, condition);
  }

  public Route large() {
    return largeIf(call -> true);
  }

  private static Route of(
      HttpMethod method, String path, Set<Role> roles, Function<Call, Reply> handler) {
    return new Route(
        method, path, roles, SMALL_BODY_BYTES, handler.andThen(CompletableFuture::completedStage));
  }
}
